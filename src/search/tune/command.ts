import { MirpipeError } from '../../support/errors';
import { runScript } from '../script';

/** A command that takes this many times as long as its first run, and some seconds more, is taken to hang. */
const PATIENCE = 10;
const GRACE_MILLISECONDS = 10_000;
const NUMBER = /^[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?$/i;

/** The user's objective: a shell command that is given object files, and prints a number. */
export class Command {
  private limit: number | undefined;

  constructor(private readonly text: string) {}

  async run(objects: readonly string[], signal?: AbortSignal): Promise<number> {
    signal?.throwIfAborted();
    const start = Date.now();
    const { problem, output, stdout } = await runScript(this.text, objects, this.limit, signal);
    if (problem) throw new MirpipeError(`the command '${this.text}' ${problem}${output && `:\n${output}`}`);
    this.limit ??= PATIENCE * (Date.now() - start) + GRACE_MILLISECONDS;
    const line = stdout.trim().split('\n').at(-1)?.trim() ?? '';
    const [word] = line.split(/\s/, 1);
    if (NUMBER.test(word) && Number.isFinite(Number(word))) return Number(word);
    const found =
      line === '' ? 'it printed nothing' : `its last line is ${JSON.stringify(line.slice(0, 200))}`;
    throw new MirpipeError(
      `the command '${this.text}' must end its output with a line that starts with a number; ${found}`,
    );
  }
}
