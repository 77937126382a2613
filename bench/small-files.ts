import { copyFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { ROOT, withTemporaryFolder } from '../tools/conformance/shell';
import { type Measurement, mirpipe, race, table } from './measure';
import type { Selection } from './selection';

const EXAMPLE = path.join(ROOT, 'examples/lookup.mir');
const FILE_COUNT = 1000;
const milliseconds = ({ seconds }: Measurement) => `${(seconds * 1000).toFixed(0)} ms`;

/** Start-up, and the cost of each further file. */
export async function benchSmallFiles({ runs }: Selection): Promise<void> {
  const row = table('Small files', ['Work', 'mirpipe', 'Beside', 'Its time']);
  const [tiny, node] = await race(
    [
      (output) => mirpipe('run', EXAMPLE, '--passes', 'machine-sink', '-o', output),
      () => [process.execPath, '-e', '0'],
    ],
    runs * 5,
  );
  row('machine-sink on a tiny file', milliseconds(tiny), 'starting Node', milliseconds(node));

  await withTemporaryFolder(async (folder) => {
    for (let index = 0; index < FILE_COUNT; index++) copyFileSync(EXAMPLE, path.join(folder, `${index}.mir`));
    const eachFile = 'mkdir "$2" && ls "$1" | xargs -P "$3" -I {} llc-22 -run-pass=none "$1/{}" -o "$2/{}"';
    const [ours, theirs] = await race(
      [
        (output) => mirpipe('run', folder, '--passes', 'none', '--reprint', '--out-dir', output),
        (output) => ['sh', '-c', eachFile, 'sh', folder, output, String(availableParallelism())],
      ],
      1,
    );
    row(
      `Reprinting ${FILE_COUNT} such files`,
      milliseconds(ours),
      'llc once a file, on all cores',
      milliseconds(theirs),
    );
  });
}
