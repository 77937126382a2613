import { spawn } from 'node:child_process';
import { runAfterExit } from '../support/cleanup';
import { reasonOf, UsageError } from '../support/errors';

/** How much of the end of the output is kept. */
const KEPT_CHARACTERS = 4000;
/** How long output may still arrive from a process that has left the group. */
const DRAIN_MILLISECONDS = 200;

export interface Outcome {
  /** Completes "the command ...". Absent if it exited with 0. */
  readonly problem: string | undefined;
  /** The end of what it printed, on both streams. */
  readonly output: string;
}

/** Runs a program in a process group of its own. Whatever it has started ends with it, or after `timeout` ms. */
export function runInGroup(
  [program, ...args]: readonly string[],
  { timeout, env }: { readonly timeout?: number; readonly env?: NodeJS.ProcessEnv },
): Promise<Outcome> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { detached: true, env, stdio: ['ignore', 'pipe', 'pipe'] });
    child.on('error', (error) => reject(new UsageError(`cannot run '${program}': ${reasonOf(error)}`)));
    const { pid } = child;
    if (pid === undefined) return;
    const cancelKill = runAfterExit('kill', '-9', `-${pid}`);
    let output = '';
    let problem: string | undefined;
    const kill = () => {
      try {
        process.kill(-pid, 'SIGKILL');
      } catch {
        // Nothing is left of the group.
      }
    };
    const giveUp = () => {
      problem = `took over ${Number(((timeout ?? 0) / 1000).toPrecision(3))} s`;
      kill();
    };
    let timer = timeout === undefined ? undefined : setTimeout(giveUp, Math.min(timeout, 2 ** 31 - 1));
    const streams = [child.stdout, child.stderr];
    for (const stream of streams)
      stream.setEncoding('utf8').on('data', (text) => {
        output = (output + text).slice(-KEPT_CHARACTERS);
      });
    child.on('exit', (status, killedBy) => {
      if (status !== 0) problem ??= killedBy ? `was ended by ${killedBy}` : `exited with ${status}`;
      kill();
      cancelKill();
      clearTimeout(timer);
      timer = setTimeout(() => streams.map((stream) => stream.destroy()), DRAIN_MILLISECONDS);
    });
    child.on('close', () => {
      clearTimeout(timer);
      resolve({ problem, output: output.trimEnd() });
    });
  });
}
