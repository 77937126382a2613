// Builds Thumb1 programs with mirpipe's `prologepilog` in place of llc's, in several ways, and runs them.

import path from 'node:path';
import { Command } from 'commander';
import { choose, fail, list } from './command-line';
import { codeSize, compile, wholeBuild } from './compile';
import { type Program, programsOf } from './corpus';
import { chosenPlatforms, type Platform } from './platforms';
import { inParallel, ROOT, withTemporaryFolder } from './shell';

interface Variant {
  readonly cflags: readonly string[];
  /** For clang, if the architecture is not ARMv6-M. */
  readonly architecture?: readonly string[];
  readonly wraps?: boolean;
  /** Whether every decision is overruled, at random. */
  readonly isRandom?: boolean;
  readonly config?: string;
}

const PROTECTOR = path.join(ROOT, 'examples/return-protector');
const PROTECTED = path.join(PROTECTOR, 'mirpipe.config.ts');
const FLAGS = ['--passes', 'prologepilog', '--llc-flag=-verify-machineinstrs'];
const NO_POINTER = '-fomit-frame-pointer';
const POINTER = '-fno-omit-frame-pointer';

const VARIANTS: Record<string, Variant> = {
  O2: { cflags: ['-O2'] },
  'O2-pointer': { cflags: ['-O2', POINTER], wraps: true },
  Os: { cflags: ['-Os', NO_POINTER], wraps: true },
  'Os-pointer': { cflags: ['-Os', POINTER] },
  Oz: { cflags: ['-Oz', '-g'] },
  O0: { cflags: ['-O0'] },
  v4t: { cflags: ['-O2'], architecture: ['--target=armv4t-linux-gnueabi', '-mthumb'], wraps: true },
  // The one kind of Thumb1 that has tail calls. With its own triple, lld would not switch to the C library's ARM code.
  v8m: { cflags: ['-O2'], architecture: ['-Xclang', '-target-feature', '-Xclang', '+v8m'], wraps: true },
  random: { cflags: ['-O2'], wraps: true, isRandom: true },
  'random-pointer': { cflags: ['-Os', POINTER], wraps: true, isRandom: true },
  protected: { cflags: ['-O2'], wraps: true, config: PROTECTED },
};

const flags = new Command('conformance:frames')
  .option('--variants <names>', 'by default, all', list, Object.keys(VARIANTS))
  .option('--programs <names>', "files of programs/ and programs/hazards/, or 'none'", list, ['stack-frames'])
  .option('--csmith <count>', 'how many Csmith programs to add', Number, 0)
  .option('--first-seed <seed>', 'of the Csmith programs', Number, 1)
  .option('--jobs <count>', 'builds at a time', Number, 1)
  .parse()
  .opts<{ variants: string[]; programs: string[]; csmith: number; firstSeed: number; jobs: number }>();

function platformFor(variant: string): Platform {
  const [thumb1] = chosenPlatforms(['thumb1']);
  const { architecture, wraps } = VARIANTS[variant];
  return {
    ...thumb1,
    name: `thumb1${architecture ? `-as-${variant}` : ''}${wraps ? '-wrapped' : ''}`,
    compileFlags: [...thumb1.compileFlags, ...(architecture ?? [])],
    llcFlags: wraps ? ['-enable-shrink-wrap'] : [],
  };
}

async function tryVariant(name: string, programs: Program[]): Promise<boolean> {
  const { cflags, config, isRandom } = VARIANTS[name];
  const total = { runs: 0, failures: 0, ours: 0, theirs: 0, larger: 0 };
  await inParallel(programs, flags.jobs, (program) =>
    withTemporaryFolder(async (folder) => {
      const build = wholeBuild(program, platformFor(name), cflags);
      const object = path.join(folder, 'program.o');
      try {
        const answers = isRandom ? String(programs.indexOf(program) + flags.firstSeed) : undefined;
        await compile(build, object, FLAGS, { config, answers });
        const hasRun = await build.checkOutput(object);
        const [ours, theirs] = [await codeSize(object), await codeSize(await build.object())];
        total.runs += Number(hasRun);
        total.ours += ours;
        total.theirs += theirs;
        total.larger += Number(ours > theirs);
      } catch (error) {
        fail(`${name} on ${build}`, error);
        total.failures++;
      }
    }),
  );
  const isTooLarge = !config && !isRandom && total.ours > total.theirs;
  console.log(
    `${isTooLarge ? 'FAILED ' : ''}${name}: ${total.runs} programs ran right; ` +
      `${total.ours} bytes of code to llc's ${total.theirs}, and more in ${total.larger} programs`,
  );
  return total.failures === 0 && total.runs > 0 && !isTooLarge;
}

/** The program must be diverted without the protector, and trap with it. */
function trapsOnOverwrite(): Promise<boolean> {
  const source = async () => path.join(PROTECTOR, 'smash.c');
  const program = { name: 'smash', key: 'smash', isCpp: false, isKernel: false, flags: [], source };
  const build = wholeBuild(program, platformFor('O2'), ['-O2']);
  return withTemporaryFolder(async (folder) => {
    const object = path.join(folder, 'program.o');
    await compile(build, object, FLAGS, { config: PROTECTED });
    const isDiverted = (await build.expectedOutput())?.includes('diverted') ?? false;
    const traps = await build.linkAndRun(object).then(
      () => false,
      (error) => error.signal === 'SIGILL' || error.signal === 'SIGTRAP',
    );
    console.log(
      `overwritten return address: diverted without the protector: ${isDiverted}; traps with it: ${traps}`,
    );
    return isDiverted && traps;
  });
}

async function main(): Promise<void> {
  const programs = programsOf(flags);
  const results = [];
  for (const name of choose('variant', Object.keys(VARIANTS), flags.variants, String))
    results.push(await tryVariant(name, programs));
  if (flags.variants.includes('protected')) results.push(await trapsOnOverwrite());
  process.exitCode = results.every(Boolean) ? 0 : 1;
}

main();
