import { type ChildProcess, spawn } from 'node:child_process';
import { on, once } from 'node:events';
import { watch, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MIRPIPE } from '../tools/conformance/shell';

/** A running `mirpipe watch`, and the one output of it that is waited for. */
export class Watching {
  private constructor(
    private readonly child: ChildProcess,
    private readonly output: string,
  ) {}

  /** Calls `work` once the output is first written. */
  static async during<Result>(
    folder: string,
    words: readonly string[],
    output: string,
    work: (watching: Watching) => Promise<Result>,
  ): Promise<Result> {
    const probe = ['--expose-gc', '--require', path.join(__dirname, 'memory-probe.cjs')];
    const child = spawn(process.execPath, [...probe, MIRPIPE, 'watch', ...words], {
      cwd: folder,
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    const exit = once(child, 'exit');
    try {
      const watching = new Watching(child, output);
      await watching.nextOutput();
      return await work(watching);
    } finally {
      child.kill();
      await exit;
    }
  }

  /** The seconds from the start of a save to the new output. Saves are apart, as a person's are. */
  async save(file: string, content: Buffer | string, pauseMilliseconds: number): Promise<number> {
    await sleep(pauseMilliseconds);
    const written = this.nextOutput();
    const start = performance.now();
    writeFileSync(file, content);
    await written;
    return (performance.now() - start) / 1000;
  }

  /** The megabytes still in use after a collection. */
  async liveMemory(): Promise<number> {
    this.child.send('measure');
    const [{ heapUsed, external }] = await once(this.child, 'message');
    return (heapUsed + external) / 2 ** 20;
  }

  private async nextOutput(): Promise<void> {
    const watcher = watch(path.dirname(this.output));
    try {
      for await (const [, name] of on(watcher, 'change', { signal: AbortSignal.timeout(60_000) }))
        if (name === path.basename(this.output)) return;
    } finally {
      watcher.close();
    }
  }
}
