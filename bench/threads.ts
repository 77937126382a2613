import { availableParallelism } from 'node:os';
import { megabytes, mirpipe, race, seconds, table } from './measure';
import { filesOf, type Selection } from './selection';

/** One file's functions on more and more threads. */
export async function benchThreads(selection: Selection): Promise<void> {
  const counts = [1, 2, 4, 8].filter((count) => count <= availableParallelism());
  const row = table('Threads', ['Program', ...counts.map((count) => `--jobs ${count}`)]);
  for (const { name, builds } of filesOf(selection, ['duktape'])) {
    const input = await builds[0].mirBefore('machine-sink');
    const results = await race(
      counts.map((count) => (output) => mirpipe('run', input, '--jobs', String(count), '-o', output)),
      selection.runs,
    );
    row(name, ...results.map((result) => `${seconds(result)}, ${megabytes(result)}`));
  }
}
