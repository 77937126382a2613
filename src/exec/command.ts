import { type StdioOptions, spawn } from 'node:child_process';
import { fstatSync } from 'node:fs';
import { constants } from 'node:os';
import { runAfterExit } from '../support/cleanup';
import { MirpipeError } from '../support/errors';

export interface CommandOptions {
  readonly cwd?: string;
  /** In place of this process's. */
  readonly env?: NodeJS.ProcessEnv;
  /** By default the command has this process's own streams. */
  readonly stdio?: StdioOptions;
  /** Ends the command with SIGTERM. */
  readonly signal?: AbortSignal;
}

export interface Exit {
  /** As a shell gives it: 128 more than the number of a signal that ended the command. */
  readonly status: number;
  readonly signal?: NodeJS.Signals;
}

/** `status` is what a shell would exit with. */
export class CannotRun extends MirpipeError {
  readonly status: number;

  constructor(program: string, { code }: NodeJS.ErrnoException) {
    super(`cannot run '${program}': ${code === 'ENOENT' ? 'there is no such program' : code}`);
    this.status = code === 'ENOENT' ? 127 : 126;
  }
}

/** Runs a command with no shell. If this process is killed, the command gets SIGTERM. */
export function runCommand(
  [program, ...args]: readonly string[],
  options: CommandOptions = {},
): Promise<Exit> {
  const { cwd, env, signal, stdio = inheritedStreams() } = options;
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd, env, stdio, signal });
    const cancelKill = child.pid === undefined ? undefined : runAfterExit('kill', String(child.pid));
    child.on('error', (error) => signal?.aborted || reject(new CannotRun(program, error)));
    child.on('close', (status, killedBy) => {
      cancelKill?.();
      if (signal?.aborted) reject(signal.reason);
      else
        resolve(
          killedBy
            ? { status: 128 + constants.signals[killedBy], signal: killedBy }
            : { status: status ?? 1 },
        );
    });
  });
}

/** Node closes every other descriptor in a child, but Make shares out jobs through two of them. */
function inheritedStreams(): StdioOptions {
  const [, ...named] = /--jobserver-(?:auth|fds)=(\d+),(\d+)/.exec(process.env.MAKEFLAGS ?? '') ?? [];
  const kept = [0, 1, 2, ...(named.map(Number).every(isPipe) ? named.map(Number) : [])];
  return Array.from({ length: Math.max(...kept) + 1 }, (_, file) => (kept.includes(file) ? file : 'ignore'));
}

function isPipe(file: number): boolean {
  try {
    return fstatSync(file).isFIFO();
  } catch {
    return false;
  }
}
