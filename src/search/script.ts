// Runs the shell command that the user gives to `reduce` or `tune`.

import { spawn } from 'node:child_process';
import { runAfterExit } from '../support/cleanup';
import { MirpipeError, reasonOf } from '../support/errors';
import { LONGEST_TIMER } from './time-limit';

/** How much of the end of the output is kept. */
const KEPT_CHARACTERS = 4000;
/** How long output may still arrive from a process that has left the group. */
const DRAIN_MILLISECONDS = 200;

export interface Outcome {
  /** Completes "the command ...". Absent if it exited with 0. */
  readonly problem: string | undefined;
  /** The end of what it printed, on both streams. */
  readonly output: string;
  readonly stdout: string;
}

/**
 * The files reach the shell as its arguments, and never as part of its script. It has a process group of its own,
 * so that whatever it has started ends with it, or after `timeout` milliseconds.
 */
export function runScript(
  command: string,
  files: readonly string[],
  timeout: number | undefined,
  signal?: AbortSignal,
): Promise<Outcome> {
  const script = /\$\{?[@*1-9]/.test(command) ? command : `${command.trimEnd()} "$@"`;
  return new Promise((resolve, reject) => {
    const child = spawn('/bin/sh', ['-c', script, 'mirpipe', ...files], {
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    child.on('error', (error) => reject(new MirpipeError(`cannot run '${command}': ${reasonOf(error)}`)));
    const { pid } = child;
    if (pid === undefined) return;
    const cancelKill = runAfterExit('kill', '-9', `-${pid}`);
    let [output, stdout] = ['', ''];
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
    let timer = timeout === undefined ? undefined : setTimeout(giveUp, Math.min(timeout, LONGEST_TIMER));
    signal?.addEventListener('abort', kill);
    const streams = [child.stdout, child.stderr];
    for (const stream of streams)
      stream.setEncoding('utf8').on('data', (text) => {
        output = (output + text).slice(-KEPT_CHARACTERS);
        if (stream === child.stdout) stdout = (stdout + text).slice(-KEPT_CHARACTERS);
      });
    child.on('exit', (status, killedBy) => {
      if (status !== 0) problem ??= killedBy ? `was ended by ${killedBy}` : `exited with ${status}`;
      kill();
      cancelKill();
      signal?.removeEventListener('abort', kill);
      clearTimeout(timer);
      timer = setTimeout(() => streams.map((stream) => stream.destroy()), DRAIN_MILLISECONDS);
    });
    child.on('close', () => {
      clearTimeout(timer);
      resolve({ problem, output: output.trimEnd(), stdout });
    });
  });
}
