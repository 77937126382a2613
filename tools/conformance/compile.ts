// Builds whole programs with `mirpipe compile`, runs them, and weighs their code against stock llc's.

import path from 'node:path';
import { Build } from './build';
import { addUp, fail, percent } from './command-line';
import { checkBacktrace } from './compile-debugger';
import type { Program } from './corpus';
import { type MirpipeSettings, mirpipe } from './mirpipe';
import type { Platform } from './platforms';
import { inParallel, sh, withTemporaryFolder } from './shell';
import { checkUnwindRows } from './unwind-rows';

export interface CompileTrialOptions extends MirpipeSettings {
  readonly passes?: readonly string[];
  readonly preset?: readonly string[];
  readonly title?: string;
  /** More for mirpipe. */
  readonly flags?: readonly string[];
  readonly cflags: readonly string[];
  readonly jobs: number;
  /** Check each pass, and that `-g` changes nothing. */
  readonly thorough?: boolean;
}

/** How much larger than stock llc's the code of a preset or a pass may be. */
const MOST_GROWTH: Record<string, number> = { llvm: 0.005, size: 0, prologepilog: 0 };

/** Prints how it went, and returns the counts. */
export async function tryCompile(platform: Platform, programs: Program[], options: CompileTrialOptions) {
  const { passes, preset = ['llvm'], title = `${platform.name} compile` } = options;
  const total = { passed: 0, runs: 0, branches: 0, ours: 0, theirs: 0, larger: 0 };
  await inParallel(programs, options.jobs, (program) => {
    const build = wholeBuild(program, platform, options.cflags);
    return withTemporaryFolder((folder) => tryProgram(build, path.join(folder, 'program.o'), options)).then(
      (figures) => addUp(total, { passed: 1, ...figures }),
      (error) => fail(`${title} on ${build}`, error),
    );
  });
  const { runs, ours, theirs, larger, branches } = total;
  console.log(
    `${title}: ${runs} programs ran right; ${ours} bytes of code to llc's ${theirs} ` +
      `(${ours < theirs ? '' : '+'}${percent(ours - theirs, theirs, 2)}), and more in ${larger} programs; ` +
      `${branches} branches kept their unwind rows`,
  );
  const isAsShipped = !options.answers && !options.set && !options.config;
  if (isAsShipped && ours / theirs - 1 > (MOST_GROWTH[`${passes ?? preset}`] ?? Infinity))
    fail(title, 'the code is too large');
  return total;
}

async function tryProgram(build: Build, object: string, options: CompileTrialOptions) {
  const { program, platform } = build;
  const { passes, preset = [], thorough, answers, flags = [] } = options;
  const choice = [
    ...(passes ? ['--passes', passes.join()] : preset.flatMap((name) => ['--preset', name])),
    ...flags,
  ];
  await compile(build, object, thorough || answers ? [...choice, '--check'] : choice, options);
  if (thorough && !answers) await checkWithDebugInfo(build, object, choice, options);
  const runs = Number(await build.checkOutput(object));
  if ([...program.flags, ...options.cflags].includes('-g')) await verifyDwarf(object);
  // A call that two paths share has neither's line.
  if (platform.name === 'x86-64' && program.name === 'exceptions' && !preset.includes('size'))
    await checkBacktrace(object);
  const stock = await build.object();
  const [ours, theirs] = [await codeSize(object), await codeSize(stock)];
  const isForCalls =
    platform.emulator === 'qemu-arm' || (platform.name === 'aarch64' && options.cflags.includes('-Oz'));
  return {
    runs,
    ours,
    theirs,
    larger: Number(ours > theirs),
    branches: await checkUnwindRows(object, stock, isForCalls),
  };
}

const verifyDwarf = (object: string) => sh`llvm-dwarfdump-22 --verify --quiet ${object}`;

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

export async function compile(build: Build, object: string, flags: string[], settings?: MirpipeSettings) {
  await mirpipe([...compileWords(build, await build.ir(), object), ...flags], settings);
}

export function codeSize(object: string): Promise<number> {
  return sectionBytes(object, /^\.text/);
}

/** The total size of the sections whose names match. */
export async function sectionBytes(object: string, names: RegExp): Promise<number> {
  const sections = (await sh`llvm-size-22 -A ${object}`).matchAll(/^(\.\S+)\s+(\d+)/gm);
  return Array.from(sections).reduce((sum, [, name, size]) => sum + (names.test(name) ? Number(size) : 0), 0);
}

/** The bytes of every instruction, without the names and labels that `-g` adds to a disassembly. */
async function machineCode(object: string): Promise<string> {
  return String((await sh`llvm-objdump-22 -d ${object}`).match(/^ *[\da-f]+: [\da-f ]+/gm));
}

/** Debug information must change no byte of the code, unless it changes stock llc's. */
async function checkWithDebugInfo(build: Build, object: string, flags: string[], settings: MirpipeSettings) {
  const debugBuild = new Build(build.program, build.platform, [...build.flags, '-g']);
  const debugObject = `${object}.g.o`;
  await compile(debugBuild, debugObject, flags, settings);
  await verifyDwarf(debugObject);
  if ((await machineCode(debugObject)) === (await machineCode(object))) return;
  if ((await machineCode(await debugBuild.object())) === (await machineCode(await build.object())))
    throw new Error('-g changes the code');
  console.log(`-g changes stock llc's code for ${build}`);
}
