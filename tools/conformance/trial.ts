import { readFileSync } from 'node:fs';
import path from 'node:path';
import { Build } from './build';
import { type Agreement, canonicalBodies, compare } from './compare';
import { type MirpipeSettings, mirpipe } from './mirpipe';
import type { PassUnderTest } from './passes';
import { withTemporaryFolder } from './shell';
import { countIn } from './tallies';

export interface TrialOptions extends MirpipeSettings {
  /** Whether to have llc finish the result, and run it. */
  readonly run: boolean;
  /** Whether to check that `-g` changes no instruction, that the file survives `--reprint`, and that `--check` passes. */
  readonly thorough: boolean;
}

export interface TrialResult {
  /** Absent if the pass was not left to decide as LLVM does. */
  readonly agreement: Agreement | undefined;
  readonly hasRun: boolean;
  /** For a pass with a tally, left to decide for itself. */
  readonly counts?: { readonly ours: number; readonly theirs: number };
}

/** Puts one mirpipe pass in place of llc's in one build. Throws if the result is wrong. */
export function tryPass(build: Build, test: PassUnderTest, options: TrialOptions): Promise<TrialResult> {
  const { pass, point = pass, variant, tally } = test;
  const llcFlags = test.llcFlags?.(build.platform) ?? [];
  const { answers, set = [] } = options;
  const checks = options.thorough || answers ? ['--verify', '--check'] : ['--verify'];
  const runPass = (input: string, output: string) =>
    mirpipe(['run', input, '-o', output, '--passes', pass, ...checks], {
      ...options,
      set: [...(variant?.set ?? []), ...set],
    });

  return withTemporaryFolder(async (folder) => {
    const [ours, other, object] = ['ours.mir', 'other.mir', 'ours.o'].map((name) => path.join(folder, name));
    const input = await build.mirBefore(point, llcFlags);
    await runPass(input, ours);
    const agreement =
      answers || set.length > 0 || tally
        ? undefined
        : compare(
            input,
            ours,
            await build.llcResult(input, test.rival ?? pass, variant?.llcFlags),
            test.outline,
          );

    if (options.thorough) {
      await checkReprint(input, options);
      const debugInput = await new Build(build.program, build.platform, [...build.flags, '-g']).mirBefore(
        point,
        llcFlags,
      );
      await runPass(debugInput, other);
      checkSameCode([input, ours], [debugInput, other]);
    }
    // llc's restart loses exception tables, whatever happens to the MIR in between.
    if (!options.run || readFileSync(input, 'latin1').includes('landing-pad'))
      return { agreement, hasRun: false };
    await build.llc(
      ...llcFlags,
      '-verify-machineinstrs',
      `-start-${test.isAdded ? 'before' : 'after'}=${point}`,
      '-filetype=obj',
      ours,
      '-o',
      object,
    );
    const pattern = answers ? undefined : tally?.pattern(build.platform);
    const counts = pattern && {
      ours: await countIn(object, pattern),
      theirs: await countIn(await build.restartedObject(input, point, llcFlags), pattern),
    };
    return { agreement, hasRun: await build.checkOutput(object), counts };
  });
}

/** Printing from the model must give llc's own text, apart from the spellings that every run mends. */
async function checkReprint(input: string, settings: MirpipeSettings): Promise<void> {
  const print = (...flags: string[]) =>
    mirpipe(['run', input, '-o', '-', '--passes', 'none', ...flags], settings);
  if ((await print('--reprint')) !== (await print()))
    throw new Error("--reprint does not give llc's own text");
}

/** Functions that reach the pass the same with and without `-g` must leave it the same. */
function checkSameCode(plain: string[], debug: string[]): void {
  const [before, after, debugBefore, debugAfter] = [...plain, ...debug].map((file) =>
    canonicalBodies(file, { keepDebugValues: false }),
  );
  const comparable = [...before.keys()].filter((name) => before.get(name) === debugBefore.get(name));
  if (comparable.length === 0) throw new Error('no function reaches the pass the same with -g');
  const differing = comparable.filter((name) => after.get(name) !== debugAfter.get(name));
  if (differing.length > 0) throw new Error(`-g changes the code of ${differing.join(', ')}`);
}
