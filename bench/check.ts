import { PASSES } from '../tools/conformance/passes';
import { megabytes, mirpipe, race, ratio, seconds, table } from './measure';
import { buildsOf, inputFor, platformsOf, type Selection } from './selection';

const PASS = 'machine-sink';

/** Checking llc's `machine-sink`, and running mirpipe's with `--check`, beside llc running its own. */
export async function benchCheck(selection: Selection): Promise<void> {
  const row = table('Check', [
    'Target',
    'Program',
    `llc -run-pass=${PASS}`,
    'check',
    'Speed-up',
    'run --check',
    "check's memory",
  ]);
  for (const platform of platformsOf(selection)) {
    for (const build of buildsOf(selection, platform)) {
      const before = await inputFor(build, PASSES.filter(({ pass }) => pass === PASS)[0]);
      const after = await build.llcResult(before, PASS);
      const [theirs, check, run] = await race(
        [
          (output) => ['llc-22', ...(platform.llcFlags ?? []), `-run-pass=${PASS}`, before, '-o', output],
          () => mirpipe('check', before, after),
          (output) => mirpipe('run', before, '--passes', PASS, '--check', '-o', output),
        ],
        selection.runs,
      );
      row(
        platform.name,
        build.program.name,
        seconds(theirs),
        seconds(check),
        ratio(theirs.seconds, check.seconds),
        seconds(run),
        megabytes(check),
      );
    }
  }
}
