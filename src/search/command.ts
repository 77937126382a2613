import { spawn } from 'node:child_process';
import { runAfterExit } from '../support/cleanup';
import { MirpipeError } from '../support/errors';

/** A command that takes this many times as long as its first run, and some seconds more, is taken to hang. */
const PATIENCE = 10;
const GRACE_MILLISECONDS = 10_000;
/** How much of the end of each stream is kept. */
const KEPT_CHARACTERS = 4000;
const NUMBER = /^[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?$/i;

/** The user's objective: a shell command that is given object files, and prints a number. */
export class Command {
  private readonly script: string;
  private limit: number | undefined;

  /** Paths reach the shell as its arguments, and never as part of its script. */
  constructor(private readonly text: string) {
    this.script = /\$\{?[@*1-9]/.test(text) ? text : `${text.trimEnd()} "$@"`;
  }

  async run(objects: readonly string[], signal?: AbortSignal): Promise<number> {
    signal?.throwIfAborted();
    const start = Date.now();
    const printed = await this.capture(objects, signal);
    this.limit ??= PATIENCE * (Date.now() - start) + GRACE_MILLISECONDS;
    const line = printed.trim().split('\n').at(-1)?.trim() ?? '';
    const [word] = line.split(/\s/, 1);
    if (NUMBER.test(word) && Number.isFinite(Number(word))) return Number(word);
    const found =
      line === '' ? 'it printed nothing' : `its last line is ${JSON.stringify(line.slice(0, 200))}`;
    throw new MirpipeError(
      `the command '${this.text}' must end its output with a line that starts with a number; ${found}`,
    );
  }

  private capture(objects: readonly string[], signal: AbortSignal | undefined): Promise<string> {
    return new Promise((resolve, reject) => {
      // In a group of its own, so that whatever it starts can be ended with it.
      const child = spawn('/bin/sh', ['-c', this.script, 'mirpipe', ...objects], {
        detached: true,
        stdio: ['ignore', 'pipe', 'pipe'],
      });
      const output = { stdout: '', stderr: '' };
      let problem: string | undefined;
      const kill = () => {
        try {
          if (child.pid !== undefined) process.kill(-child.pid, 'SIGKILL');
        } catch {
          // It has ended by itself.
        }
      };
      const giveUp = () => {
        problem = `took over ${Math.round((this.limit ?? 0) / 1000)} s`;
        kill();
      };
      const timer = this.limit === undefined ? undefined : setTimeout(giveUp, this.limit);
      const cancelKill = child.pid === undefined ? undefined : runAfterExit('kill', '-9', `-${child.pid}`);
      signal?.addEventListener('abort', kill);
      for (const stream of ['stdout', 'stderr'] as const) {
        child[stream].setEncoding('utf8').on('data', (text) => {
          output[stream] = (output[stream] + text).slice(-KEPT_CHARACTERS);
        });
      }
      child.on('error', (error) => {
        problem = `cannot be run (${error.message})`;
      });
      child.on('close', (status, killedBy) => {
        clearTimeout(timer);
        cancelKill?.();
        signal?.removeEventListener('abort', kill);
        if (status === 0) return resolve(output.stdout);
        problem ??= killedBy ? `was ended by ${killedBy}` : `failed with status ${status}`;
        const errors = output.stderr.trimEnd();
        reject(new MirpipeError(`the command '${this.text}' ${problem}${errors && `:\n${errors}`}`));
      });
    });
  }
}
