// Builds whole programs with `mirpipe compile`, runs them, and weighs their code against stock llc's.

import path from 'node:path';
import { Build } from './build';
import { fail } from './command-line';
import { checkBacktrace } from './compile-debugger';
import type { Program } from './corpus';
import { type MirpipeSettings, mirpipe } from './mirpipe';
import type { Platform } from './platforms';
import { inParallel, sh, withTemporaryFolder } from './shell';

export interface CompileTrialOptions extends MirpipeSettings {
  readonly passes?: readonly string[];
  readonly preset?: readonly string[];
  readonly cflags: readonly string[];
  readonly jobs: number;
  /** Only show what llc makes of each program when it is stopped and restarted here with no help. */
  readonly unguarded?: string;
}

/** How much larger than stock llc's the `llvm` preset's code may be. */
const SIZE_TOLERANCE = 0.005;

/** Returns how many checks passed and failed. */
export async function tryCompile(platform: Platform, programs: Program[], options: CompileTrialOptions) {
  const tally = { passed: 0, failed: 0 };
  const { passes, preset = [] } = options;
  const choice = passes ? ['--passes', passes.join()] : preset.flatMap((name) => ['--preset', name]);
  const total = { runs: 0, ours: 0, theirs: 0, functions: 0, setAside: 0 };
  await inParallel(programs, options.jobs, async (program) => {
    const build = wholeBuild(program, platform, options.cflags);
    try {
      await withTemporaryFolder(async (folder) => {
        const object = path.join(folder, 'program.o');
        const { unguarded } = options;
        const counts = await (unguarded
          ? restartLlc(build, unguarded, object)
          : compile(build, object, choice, options));
        const hasRun = await build.checkOutput(object);
        if ([...program.flags, ...options.cflags].includes('-g'))
          await sh(['llvm-dwarfdump-22', '--verify', '--quiet', object]);
        // A call that two paths share has neither's line.
        const keepsLines = !options.preset?.includes('size');
        if (platform.name === 'x86-64' && program.name === 'exceptions' && keepsLines)
          await checkBacktrace(object);
        const [ours, theirs] = [await codeSize(object), await codeSize(await build.object())];
        for (const [key, amount] of Object.entries({
          runs: Number(hasRun),
          ours,
          theirs,
          ...counts,
        }))
          total[key as keyof typeof total] += amount;
      });
      tally.passed++;
    } catch (error) {
      fail(`compile on ${build}`, error);
      tally.failed++;
    }
  });

  const growth = total.ours / total.theirs - 1;
  const decidesAsLlvm =
    !options.answers && !options.set && !options.passes && `${options.preset ?? 'llvm'}` === 'llvm';
  const isTooLarge = decidesAsLlvm && growth > SIZE_TOLERANCE;
  console.log(
    `${isTooLarge ? 'FAILED ' : ''}${platform.name} compile: ${total.runs} programs ran right; ` +
      `${total.ours} bytes of code to llc's ${total.theirs} (${growth < 0 ? '' : '+'}${(100 * growth).toFixed(2)}%); ` +
      `${total.setAside} of ${total.functions} functions set aside`,
  );
  if (isTooLarge) tally.failed++;
  return tally;
}

/** The build with no function taken out, and with llc told what `mirpipe compile` reads from the module. */
export function wholeBuild(program: Program, platform: Platform, cflags: readonly string[]): Build {
  const isPic = [...program.flags, ...cflags].some((flag) => /^-fPI[CE]$/i.test(flag));
  const isSame = !platform.unrestartable && !isPic;
  const llcFlags = [...(platform.llcFlags ?? []), ...(isPic ? ['-relocation-model=pic'] : [])];
  const whole = { ...platform, name: `${platform.name}-whole`, unrestartable: undefined, llcFlags };
  return new Build(program, isSame ? platform : whole, cflags);
}

/** The command's words. It is given only what the platform cannot do without. */
export function compileWords({ platform }: Build, ir: string, object: string): string[] {
  const flags = (platform.llcFlags ?? [])
    .filter((flag) => flag !== '-relocation-model=pic')
    .map((flag) => (/^-m(cpu|attr|triple)=/.test(flag) ? `-${flag}` : `--llc-flag=${flag}`));
  return ['compile', ir, '-o', object, ...flags];
}

/** Returns how many functions there are, and how many of them were left to llc. */
export async function compile(
  build: Build,
  object: string,
  flags: readonly string[],
  settings: MirpipeSettings,
) {
  const counter = path.join(__dirname, 'count-functions.cjs');
  const words = [...compileWords(build, await build.ir(), object), ...flags, '--plugin', counter];
  return JSON.parse(await mirpipe(words, settings)) as { functions: number; setAside: number };
}

async function restartLlc(build: Build, point: string, object: string) {
  const mir = `${object}.mir`;
  await build.llc(`-stop-before=${point}`, await build.ir(), '-o', mir);
  await build.llc(`-start-before=${point}`, mir, '-filetype=obj', '-o', object);
  return { functions: 0, setAside: 0 };
}

export async function codeSize(object: string): Promise<number> {
  const sections = (await sh(['llvm-size-22', '-A', object])).matchAll(/^\.text\S*\s+(\d+)/gm);
  return Array.from(sections).reduce((sum, [, size]) => sum + Number(size), 0);
}
