// What an input ten times as large costs. The time is processor time, less that of start-up.

import { readFileSync, writeFileSync } from 'node:fs';
import { getOrCreate } from '../src/support/collections';
import { Build } from '../tools/conformance/build';
import { choose } from '../tools/conformance/command-line';
import { type Platform, X86_64 } from '../tools/conformance/platforms';
import { SHAPE_NAMES, type Shape, shapedProgram } from './generated';
import { type Contender, mirpipe, race, ratio, table } from './measure';
import { casesOf, type Selection } from './selection';
import { commandLine, mirOf } from './trials';

/** In statements: the larger input of a pass. llc takes too long to make MIR of much larger functions. */
const LARGE = 4000;
/** An input that takes no time but start-up. */
const TINY = 8;

type Work = (build: Build) => Promise<Contender>;

async function measureGrowth(work: Work, shape: Shape, size: number, platform: Platform, cflags: string[]) {
  const contenders = [];
  for (const statements of [TINY, size / 10, size])
    contenders.push(await work(new Build(shapedProgram(shape, statements), platform, cflags)));
  const [tiny, small, large] = await race(contenders, 1);
  const [less, more] = [small, large].map((each) => each.processorSeconds - tiny.processorSeconds);
  // The clock counts hundredths of a second, and start-up varies by several.
  const time = less < 0.05 ? 'too quick' : ratio(more, less);
  return `${time} (${large.processorSeconds.toFixed(1)} s), ${ratio(large.megabytes, small.megabytes)}`;
}

export async function benchScaling(selection: Selection): Promise<void> {
  const shapes: Shape[] = selection.full ? SHAPE_NAMES : ['diamonds', 'one-block', 'functions'];
  const cases = await casesOf(
    { ...selection, programs: (selection.full || selection.programs) && ['tiny'] },
    { platforms: ['x86-64'], programs: ['tiny'] },
    { platforms: ['thumb1'], programs: ['tiny'], passes: ['prologepilog'] },
  );
  const row = table('Scaling of passes: time and memory for ten times the size', [
    'Pass',
    'Target',
    ...shapes,
  ]);
  for (const { label, trial, platform } of cases) {
    const work: Work = async (build) => commandLine(trial, await mirOf({ name: '', builds: [build] }, trial));
    const cells = [];
    for (const shape of shapes)
      cells.push(await measureGrowth(work, shape, LARGE, platform, selection.cflags));
    row(label, platform.name, ...cells);
  }
}

type Words = (input: string, output: string) => string[];

const onMir =
  (words: Words): Work =>
  async (build) => {
    const mir = await build.mirBefore('machine-sink');
    return (output) => words(mir, output);
  };
const onIr =
  (words: Words): Work =>
  async (build) => {
    const ir = await build.ir();
    return (output) => words(ir, output);
  };
const llc: Words = (ir, output) => ['llc-22', '-O2', '-filetype=obj', ir, '-o', output];
const run = (...flags: string[]) => onMir((mir, output) => mirpipe('run', mir, '-o', output, ...flags));

/** Each with the size of its larger input, and whether it runs llc, whose own growth is then shown too. */
const COMMANDS: Record<string, { work: Work; size: number; runsLlc?: true }> = {
  run: { size: LARGE, work: run() },
  'run --reporter diff': { size: LARGE, work: run('--reporter', 'diff') },
  'run --reporter html': { size: LARGE, work: run('--reporter', 'html') },
  'run --reporter json': { size: LARGE, work: run('--reporter', 'json') },
  check: {
    size: LARGE,
    async work(build) {
      const before = await build.mirBefore('machine-sink');
      const after = readFileSync(await build.llcResult(before, 'machine-sink'), 'utf8');
      return (output) => {
        // A function that llc leaves alone would need no proof.
        writeFileSync(output, after.replaceAll(/^ {2}bb\.0\b.*:$/gm, '$& ; edited'));
        return mirpipe('check', before, output);
      };
    },
  },
  watch: {
    size: LARGE,
    work: onMir((mir, output) => {
      const untilWritten =
        '"$@" & while [ ! -e "$0" ]; do kill -0 $! || exit; sleep 0.05; done; kill $!; wait';
      return ['sh', '-c', untilWritten, output, ...mirpipe('watch', mir, '-o', output)];
    }),
  },
  'update-test': {
    size: LARGE,
    work: onMir((mir, output) => {
      writeFileSync(output, `# RUN: mirpipe run %s -o - | FileCheck %s\n${readFileSync(mir)}`);
      return mirpipe('update-test', output);
    }),
  },
  reduce: {
    size: LARGE / 2,
    work: onMir((mir, output) => mirpipe('reduce', mir, '--command', 'grep -q CALL64', '-o', output)),
  },
  compile: { size: 1000, runsLlc: true, work: onIr((ir, output) => mirpipe('compile', ir, '-o', output)) },
  exec: { size: 1000, runsLlc: true, work: onIr((ir, output) => mirpipe('exec', '--', ...llc(ir, output))) },
  trace: { size: 1000, runsLlc: true, work: onIr((ir) => mirpipe('trace', ir)) },
  'trace --reporter html': {
    size: 1000,
    runsLlc: true,
    work: onIr((ir) => mirpipe('trace', ir, '--reporter', 'html')),
  },
  bisect: {
    size: 400,
    runsLlc: true,
    async work(build) {
      const [ir, stock] = [await build.ir(), await build.object()];
      // It looks for the first change that makes the object another than llc's.
      const isStock = ['sh', '-c', '"$@" && cmp object "$0"', stock, ...llc(ir, 'object')];
      return () => mirpipe('bisect', '--preset', 'size', '--', ...isStock);
    },
  },
  'tune --trials 5': {
    size: 400,
    runsLlc: true,
    work: onIr((ir, output) => mirpipe('tune', ir, '--trials', '5', '--jobs', '1', '-o', output)),
  },
};

export async function benchCommandScaling({ commands, full, cflags }: Selection): Promise<void> {
  const shapes: Shape[] = full ? SHAPE_NAMES : ['functions', 'diamonds'];
  const columns = shapes.flatMap((shape) => [shape, 'llc']);
  const row = table('Scaling of commands: time and memory for ten times the size', ['Command', ...columns]);
  const ofLlc = new Map<string, Promise<string>>();
  for (const [name, { work, size, runsLlc }] of choose(
    'command',
    Object.entries(COMMANDS),
    commands,
    ([words]) => words.split(' ')[0],
  )) {
    const cells = [];
    for (const shape of shapes) {
      const measure = (each: Work) => measureGrowth(each, shape, size, X86_64, cflags);
      cells.push(await measure(work));
      cells.push(runsLlc ? await getOrCreate(ofLlc, `${shape} ${size}`, () => measure(onIr(llc))) : '');
    }
    row(`\`${name}\``, ...cells);
  }
}
