// Compares mirpipe's passes with llc's on real programs, and runs the results.

import { availableParallelism } from 'node:os';
import { fail, list } from './command-line';
import { tryCompile } from './compile';
import { bundledPrograms, type CorpusFlags, corpusCommand, corpusOf } from './corpus';
import { chosenPasses } from './passes';
import { type TrialOptions, tryPassOnAll } from './trial';

interface Flags extends TrialOptions, CorpusFlags {
  compile: boolean;
  preset?: string[];
  passes?: string[];
  cflags: string[];
  jobs: number;
}

const flags = corpusCommand('conformance')
  .option('--compile', "build whole programs with 'mirpipe compile', those of programs/hazards too", false)
  .option('--preset <names>', 'with --compile', list)
  .option('--passes <names>', 'by default, all', list)
  .option('--cflags <flags>', "clang's flags", list, ['-O2'])
  .option('--answers <yes|no|seed>', 'overrule every decision')
  .option('--set <pass.option=value...>', 'set options')
  .option('--thorough', 'check -g and --reprint too', false)
  .option('--no-run', 'only compare with llc')
  .option('--jobs <count>', 'builds at a time', Number, availableParallelism())
  .parse()
  .opts<Flags>();

async function main(): Promise<void> {
  const [usual, hazards] = ['', 'hazards'].map((folder) => bundledPrograms(folder).map(({ name }) => name));
  if (flags.compile) flags.programs ??= [...usual, ...hazards];
  let passed = 0;
  for (const [platform, buildable] of corpusOf(flags)) {
    // The hazards need a stack, a C library or both.
    const programs = buildable.filter(({ name }) => platform.linkFlags || !hazards.includes(name));
    if (flags.compile) passed += (await tryCompile(platform, programs, flags)).passed;
    else
      for (const test of chosenPasses(flags.passes, platform))
        passed += (await tryPassOnAll(platform, programs, test, flags)).passed;
  }
  console.log(`conformance: ${passed} passed${process.exitCode ? ', and some failed' : ''}`);
  if (passed === 0) fail('nothing was tried');
}

main();
