// Prints the tables of docs/figures.md.

import { Argument, Command } from 'commander';
import { list } from '../tools/conformance/command-line';
import { benchCodeSize } from './code-size';
import { benchCompile } from './compile';
import { CONFORMANCE_BENCHMARKS } from './conformance';
import { benchExec } from './exec';
import { benchImages } from './images';
import { benchInstructions } from './instructions';
import { benchInterfaces } from './interfaces';
import { benchCheck, benchIr, benchSmallFiles } from './other-work';
import { benchPasses, benchTargets } from './passes';
import { benchCommandScaling, benchScaling } from './scaling';
import type { Selection } from './selection';
import { benchTune } from './tune';
import { benchWatch } from './watch';

type Benchmarks = Record<string, (selection: Selection) => Promise<void>>;

/** Run when none is named. */
const SPEED: Benchmarks = {
  passes: benchPasses,
  interfaces: benchInterfaces,
  'small-files': benchSmallFiles,
  ir: benchIr,
  check: benchCheck,
  scaling: benchScaling,
  'command-scaling': benchCommandScaling,
  watch: benchWatch,
  compile: benchCompile,
  exec: benchExec,
};

const BENCHMARKS: Benchmarks = {
  ...SPEED,
  targets: benchTargets,
  'code-size': benchCodeSize,
  images: benchImages,
  ...CONFORMANCE_BENCHMARKS,
  instructions: benchInstructions,
  tune: benchTune,
};

new Command('bench')
  .addArgument(
    new Argument('[benchmarks...]', `by default, ${Object.keys(SPEED).join(', ')}`).choices([
      ...Object.keys(BENCHMARKS),
      'all',
    ]),
  )
  .option('--platforms <names>', 'of the conformance run', list)
  .option(
    '--programs <names>',
    'of the conformance run, or tiny, large, huge-function or small-files; NAME-g has -g',
    list,
  )
  .option('--passes <names>', 'built-in passes', list)
  .option('--commands <names>', 'those whose scaling to measure', list)
  .option('--full', 'every pass, target and kind of input that the flags above leave open; takes hours')
  .option('--cflags <flags>', "clang's flags", list, ['-O2'])
  .option('--runs <count>', 'the most runs to take the best of', Number, 3)
  .option('--trials <count>', "tune's budget for each program", Number, 60)
  .action(async (names: string[], selection: Selection) => {
    const chosen = names.includes('all') ? Object.keys(BENCHMARKS) : names;
    for (const name of chosen.length > 0 ? chosen : Object.keys(SPEED)) await BENCHMARKS[name](selection);
  })
  .parseAsync();
