// Builds whole programs with `mirpipe compile`, runs them, and weighs their code against stock llc's.

import path from 'node:path';
import { Build } from './build';
import { fail } from './command-line';
import { checkBacktrace } from './compile-debugger';
import type { Program } from './corpus';
import { type MirpipeSettings, mirpipe } from './mirpipe';
import type { Platform } from './platforms';
import { inParallel, sh, withTemporaryFolder } from './shell';
import { checkUnwindRows } from './unwind-rows';

export interface CompileTrialOptions extends MirpipeSettings {
  readonly passes?: readonly string[];
  readonly preset?: readonly string[];
  readonly cflags: readonly string[];
  readonly jobs: number;
  /** Check each pass, and that `-g` changes nothing. */
  readonly thorough?: boolean;
}

/** How much larger than stock llc's a preset's code may be. */
const MOST_GROWTH: Record<string, number> = { llvm: 0.005, size: 0 };

/** Returns how many checks passed and failed. */
export async function tryCompile(platform: Platform, programs: Program[], options: CompileTrialOptions) {
  const tally = { passed: 0, failed: 0 };
  const { passes, preset = [] } = options;
  const choice = passes ? ['--passes', passes.join()] : preset.flatMap((name) => ['--preset', name]);
  const total = { runs: 0, branches: 0, ours: 0, theirs: 0 };
  await inParallel(programs, options.jobs, async (program) => {
    const build = wholeBuild(program, platform, options.cflags);
    try {
      await withTemporaryFolder(async (folder) => {
        const object = path.join(folder, 'program.o');
        const flags = options.thorough || options.answers ? [...choice, '--check'] : choice;
        await compile(build, object, flags, options);
        if (options.thorough && !options.answers) await checkWithDebugInfo(build, object, choice, options);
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
          branches: await checkUnwindRows(object, await build.object()),
          ours,
          theirs,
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
  const isAsShipped = !options.answers && !options.set && !options.passes;
  const isTooLarge = isAsShipped && growth > (MOST_GROWTH[`${options.preset ?? 'llvm'}`] ?? Infinity);
  console.log(
    `${isTooLarge ? 'FAILED ' : ''}${platform.name} compile: ${total.runs} programs ran right; ` +
      `${total.ours} bytes of code to llc's ${total.theirs} (${growth < 0 ? '' : '+'}${(100 * growth).toFixed(2)}%); ` +
      `${total.branches} branches kept their unwind rows`,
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

export async function compile(
  build: Build,
  object: string,
  flags: readonly string[],
  settings: MirpipeSettings,
) {
  await mirpipe([...compileWords(build, await build.ir(), object), ...flags], settings);
}

export function codeSize(object: string): Promise<number> {
  return sectionBytes(object, /^\.text/);
}

/** The total size of the sections whose names match. */
export async function sectionBytes(object: string, names: RegExp): Promise<number> {
  const sections = (await sh(['llvm-size-22', '-A', object])).matchAll(/^(\.\S+)\s+(\d+)/gm);
  return Array.from(sections).reduce((sum, [, name, size]) => sum + (names.test(name) ? Number(size) : 0), 0);
}

/** The bytes of every instruction, without the names and labels that `-g` adds to a disassembly. */
async function machineCode(object: string): Promise<string> {
  return `${(await sh(['llvm-objdump-22', '-d', object])).match(/^ *[\da-f]+: [\da-f ]+/gm)}`;
}

/** Debug information must change no byte of the code, unless it changes stock llc's. */
async function checkWithDebugInfo(
  build: Build,
  object: string,
  flags: readonly string[],
  settings: MirpipeSettings,
) {
  const debugBuild = new Build(build.program, build.platform, [...build.flags, '-g']);
  const debugObject = `${object}.g.o`;
  await compile(debugBuild, debugObject, flags, settings);
  await sh(['llvm-dwarfdump-22', '--verify', '--quiet', debugObject]);
  if ((await machineCode(debugObject)) === (await machineCode(object))) return;
  if ((await machineCode(await debugBuild.object())) === (await machineCode(await build.object())))
    throw new Error('-g changes the code');
  console.log(`-g changes stock llc's code for ${build}`);
}
