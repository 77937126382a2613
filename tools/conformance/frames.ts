// Builds Thumb1 programs with mirpipe's `prologepilog` in place of llc's, in several ways, and runs them.

import assert from 'node:assert/strict';
import path from 'node:path';
import { choose, fail, list } from './command-line';
import { compile, tryCompile, wholeBuild } from './compile';
import { type CorpusFlags, corpusCommand, programAt, programsOf } from './corpus';
import { type Platform, platformNamed } from './platforms';
import { ROOT, withTemporaryFolder } from './shell';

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
const VERIFY = '--llc-flag=-verify-machineinstrs';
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

const flags = corpusCommand('conformance:frames', { programs: ['stack-frames'] })
  .option('--variants <names>', 'by default, all', list, Object.keys(VARIANTS))
  .option('--jobs <count>', 'builds at a time', Number, 1)
  .parse()
  .opts<CorpusFlags & { variants: string[]; jobs: number }>();

function platformFor(variant: string): Platform {
  const thumb1 = platformNamed('thumb1');
  const { architecture, wraps } = VARIANTS[variant];
  return {
    ...thumb1,
    name: `thumb1${architecture ? `-as-${variant}` : ''}${wraps ? '-wrapped' : ''}`,
    compileFlags: [...thumb1.compileFlags, ...(architecture ?? [])],
    llcFlags: wraps ? ['-enable-shrink-wrap'] : [],
  };
}

/** The program must be diverted without the protector, and trap with it. */
async function tryOverwrite(folder: string): Promise<void> {
  const build = wholeBuild(programAt(path.join(PROTECTOR, 'smash.c')), platformFor('O2'), ['-O2']);
  const object = path.join(folder, 'program.o');
  await compile(build, object, ['--passes', 'prologepilog', VERIFY], { config: PROTECTED });
  assert.match((await build.expectedOutput()) ?? '', /diverted/);
  await assert.rejects(build.linkAndRun(object), { signal: /^SIG(ILL|TRAP)$/ });
  console.log('an overwritten return address diverts the program without the protector, and traps with it');
}

async function main(): Promise<void> {
  for (const title of choose('variant', Object.keys(VARIANTS), flags.variants, String)) {
    const { cflags, config, isRandom } = VARIANTS[title];
    const answers = isRandom ? String(flags.firstSeed) : undefined;
    const options = {
      title,
      cflags,
      config,
      answers,
      passes: ['prologepilog'],
      flags: [VERIFY],
      jobs: flags.jobs,
    };
    if ((await tryCompile(platformFor(title), programsOf(flags), options)).runs === 0)
      fail(title, 'nothing ran');
  }
  if (flags.variants.includes('protected'))
    await withTemporaryFolder(tryOverwrite).catch((error) => fail('the protector', error));
}

main();
