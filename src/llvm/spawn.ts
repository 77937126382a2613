import { spawn } from 'node:child_process';
import path from 'node:path';
import type { Duplex } from 'node:stream';
import { runAfterExit } from '../support/cleanup';
import { MirpipeError } from '../support/errors';

export interface ToolOutput {
  readonly stdout: Buffer;
  readonly stderr: string;
}

export interface SpawnOptions {
  readonly input?: Buffer | string;
  /** Ends the tool. */
  readonly signal?: AbortSignal;
  /** Added to this process's. */
  readonly env?: NodeJS.ProcessEnv;
  /** Gets the other end of a socket that the tool has as descriptor 3. */
  onSocket?(socket: Duplex): void;
}

/** A tool ran and failed. */
export class ToolError extends MirpipeError {
  constructor(
    tool: string,
    outcome: string,
    readonly stderr: string,
  ) {
    super(`${path.basename(tool)} ${outcome}${stderr === '' ? '' : `:\n${stderr.trimEnd()}`}`);
  }
}

/** Runs a program with no shell. Rejects with a `ToolError`, which shows the program's errors, if it fails. */
export function spawnTool(
  tool: string,
  args: readonly string[],
  { input, signal, env, onSocket }: SpawnOptions = {},
): Promise<ToolOutput> {
  return new Promise((resolve, reject) => {
    // Symbolizing a crash takes LLVM seconds, and tells the user nothing.
    const child = spawn(tool, args, {
      signal,
      env: { LLVM_DISABLE_SYMBOLIZATION: '1', ...process.env, ...env },
      stdio: new Array<'pipe'>(onSocket ? 4 : 3).fill('pipe'),
    });
    onSocket?.((child.stdio[3] as Duplex).on('error', () => {}));
    const cancelKill = child.pid === undefined ? undefined : runAfterExit('kill', String(child.pid));
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    let failure: Error | undefined;
    child.stdout.on('data', (chunk) => stdout.push(chunk));
    child.stderr.on('data', (chunk) => stderr.push(chunk));
    // A tool that exits without reading its input reports why itself.
    child.stdin.on('error', () => {}).end(input);
    child.on('error', (error) => {
      failure = signal?.aborted ? signal.reason : new MirpipeError(`cannot run '${tool}': ${error.message}`);
    });
    child.on('close', (status, killedBy) => {
      cancelKill?.();
      const errors = Buffer.concat(stderr).toString();
      if (failure) reject(failure);
      else if (status === 0) resolve({ stdout: Buffer.concat(stdout), stderr: errors });
      else reject(new ToolError(tool, killedBy ? `crashed (${killedBy})` : 'failed', errors));
    });
  });
}
