import { statSync } from 'node:fs';
import { nameOf } from '../tools/conformance/passes';
import { megabytes, mirpipe, race, ratio, seconds, table } from './measure';
import { buildsOf, inputFor, passesOf, platformsOf, type Selection } from './selection';

/** Each pass beside `llc -run-pass`, on real programs. */
export async function benchPasses(selection: Selection): Promise<void> {
  const row = table('Passes', [
    'Pass',
    'Target',
    'Program',
    'llc',
    'mirpipe',
    'Speed-up',
    "llc's memory",
    "mirpipe's",
  ]);
  for (const platform of platformsOf(selection)) {
    for (const test of passesOf(selection, platform)) {
      for (const build of buildsOf(selection, platform)) {
        const input = await inputFor(build, test);
        const settings = test.variant?.set.flatMap((setting) => ['--set', setting]) ?? [];
        const [theirs, ours] = await race(
          [
            (output) => [
              'llc-22',
              ...(platform.llcFlags ?? []),
              ...(test.variant?.llcFlags ?? []),
              `-run-pass=${test.rival ?? test.pass}`,
              input,
              '-o',
              output,
            ],
            (output) => mirpipe('run', input, '--passes', test.pass, ...settings, '-o', output),
          ],
          selection.runs,
        );
        const program = `${build.program.name} (${(statSync(input).size / 1e6).toFixed(0)} MB)`;
        row(
          nameOf(test),
          platform.name,
          program,
          seconds(theirs),
          seconds(ours),
          ratio(theirs.seconds, ours.seconds),
          megabytes(theirs),
          megabytes(ours),
        );
      }
    }
  }
}
