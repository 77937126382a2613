// Puts one of mirpipe's passes in the place of llc's, compares the results, and runs them.

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Build } from './build';
import { addUp, fail, percent } from './command-line';
import { type Agreement, canonicalBodies, compare } from './compare';
import type { Program } from './corpus';
import { type MirpipeSettings, mirpipe } from './mirpipe';
import { nameOf, type PassUnderTest, restartFlag } from './passes';
import type { Platform } from './platforms';
import { inParallel, ROOT, withTemporaryFolder } from './shell';
import { countIn } from './tallies';

const DIFFERENCES = path.join(ROOT, '.cache/differences');

export interface TrialOptions extends MirpipeSettings {
  /** Whether to have llc finish the result, and run it. */
  readonly run: boolean;
  /** Whether to check that `-g` changes no instruction, that the file survives `--reprint`, and that `--check` passes. */
  readonly thorough?: boolean;
}

interface TrialResult {
  /** Absent if the pass was not left to decide as LLVM does. */
  readonly agreement: Agreement | undefined;
  readonly hasRun: boolean;
  /** For a pass with a tally, left to decide for itself. */
  readonly counts?: { readonly ours: number; readonly theirs: number };
}

/** Prints how it went, and returns the counts. */
export async function tryPassOnAll(
  platform: Platform,
  programs: Program[],
  test: PassUnderTest,
  options: TrialOptions & { readonly cflags: string[]; readonly jobs: number },
) {
  const title = `${platform.name} ${nameOf(test)}`;
  const total = { passed: 0, touched: 0, agreeing: 0, runs: 0, ours: 0, theirs: 0 };
  await inParallel(programs, options.jobs, async (program) => {
    const build = new Build(program, platform, options.cflags);
    try {
      const { agreement, hasRun, counts } = await tryPass(build, test, options);
      const { touched = 0, differing = [] } = agreement ?? {};
      addUp(total, {
        passed: 1,
        touched,
        agreeing: touched - differing.length,
        runs: Number(hasRun),
        ...counts,
      });
      for (const difference of differing) saveDifference(`${title} ${program.name}`, difference);
    } catch (error) {
      fail(`${test.pass} on ${build}`, error);
    }
  });
  const { touched, agreeing, runs, ours, theirs } = total;
  const parts = [
    touched > 0 && `${agreeing} of ${touched} touched functions as llc's (${percent(agreeing, touched)})`,
    theirs > 0 && `${ours} ${test.tally?.of} to llc's ${theirs} (${percent(ours - theirs, theirs, 2)})`,
    `${runs} programs ran right`,
  ];
  console.log(`${title}: ${parts.filter(Boolean).join('; ')}`);
  if (agreeing < (test.agreement(platform) ?? 0) * touched) fail(title, "too few functions are as llc's");
  if (test.tally?.isLimited && ours > theirs) fail(title, `there are more ${test.tally.of} than llc's`);
  return total;
}

function saveDifference(title: string, { name, ours, theirs }: Agreement['differing'][number]): void {
  const stem = path.join(DIFFERENCES, title.replaceAll(' ', '/'), name.replace(/\W/g, '_').slice(0, 100));
  mkdirSync(path.dirname(stem), { recursive: true });
  writeFileSync(`${stem}.ours`, ours);
  writeFileSync(`${stem}.llc`, theirs);
}

/** Throws if the result is wrong. */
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
    const isOwn = answers || set.length > 0 || tally;
    const theirs = isOwn ? undefined : await build.llcResult(input, test.rival ?? pass, variant?.llcFlags);
    const agreement = theirs === undefined ? undefined : compare(input, ours, theirs, test.outline);

    if (options.thorough) {
      await checkReprint(input, options);
      const debugBuild = new Build(build.program, build.platform, [...build.flags, '-g']);
      const debugInput = await debugBuild.mirBefore(point, llcFlags);
      await runPass(debugInput, other);
      checkSameCode([input, ours], [debugInput, other]);
    }
    // llc's restart loses exception tables, whatever happens to the MIR in between.
    if (!options.run || readFileSync(input, 'latin1').includes('landing-pad'))
      return { agreement, hasRun: false };
    await build.llc(
      ...llcFlags,
      '-verify-machineinstrs',
      restartFlag(test),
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
