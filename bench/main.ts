// Prints the tables of timings in docs/figures.md.

import { Argument, Command } from 'commander';
import { benchCheck } from './check';
import { benchCompile } from './compile';
import { benchIr } from './ir';
import { benchPasses } from './passes';
import { benchScaling } from './scaling';
import type { Selection } from './selection';
import { benchSmallFiles } from './small-files';
import { benchThreads } from './threads';
import { benchWatch } from './watch';

const BENCHMARKS: Record<string, (selection: Selection) => Promise<void>> = {
  passes: benchPasses,
  ir: benchIr,
  'small-files': benchSmallFiles,
  scaling: benchScaling,
  check: benchCheck,
  threads: benchThreads,
  watch: benchWatch,
  compile: benchCompile,
};

const list = (text: string) => text.split(',');

new Command('bench')
  .addArgument(new Argument('[benchmarks...]', 'by default, all').choices(Object.keys(BENCHMARKS)))
  .option('--platforms <names>', 'of the conformance run', list, ['x86-64'])
  .option('--programs <names>', 'of the conformance run', list, ['duktape', 'templates', 'stb-image'])
  .option('--passes <names>', 'by default, all', list)
  .option('--cflags <flags>', "clang's flags", list, ['-O2'])
  .option('--runs <count>', 'how many runs to take the best of', Number, 3)
  .action(async (names: string[], selection: Selection) => {
    for (const name of names.length > 0 ? names : Object.keys(BENCHMARKS)) await BENCHMARKS[name](selection);
  })
  .parseAsync();
