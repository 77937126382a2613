// Checks `reduce` and `update-test` against LLVM: llc must accept what is reduced, and FileCheck what is generated.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { quoteForShell } from '../../src/support/shell';
import { Build } from './build';
import { fail, list } from './command-line';
import { type CorpusFlags, corpusCommand, corpusOf } from './corpus';
import { type Project, runCases, withProject } from './project';

const command = corpusCommand('conformance:reduce', {
  platforms: ['x86-64', 'aarch64', 'riscv64', 'thumb1'],
  programs: ['control-flow'],
})
  .argument('[tests...]', "LLVM's tests, on which to compare update-test with LLVM's script instead")
  .option('--script <file>', 'update_mir_test_checks.py')
  .option('--cflags <flags>', "clang's flags", list, ['-O2'])
  .option('--seeds <count>', 'how many failures to reduce at each point', Number, 1)
  .parse();
const flags = command.opts<CorpusFlags & { script?: string; cflags: string[]; seeds: number }>();

const POINTS = ['machine-sink', 'machine-scheduler', 'machine-cp', 'machine-cp,1'];

/** Throws at a seeded pair of opcodes, of which the first feeds the second or stands in an earlier block. */
const PLUGIN = `let pair;
export default { name: 'picky', apply: (pipeline) => pipeline.addPass({
  name: 'picky', description: '',
  stages: { ssa: 'machine-sink', unallocated: 'machine-scheduler', allocated: 'machine-cp', framed: 'machine-cp,1' },
  run(fn) {
    const instrs = fn.blocks.flatMap((block) => block.instrs).filter((instr) => !instr.isDebug);
    const seed = Number(process.env.SEED) * 7919;
    if (!pair && (instrs.length < 30 || (seed + instrs.length) % 3 > 0)) return;
    pair ??= [instrs[seed % instrs.length], instrs[(seed * 31) % instrs.length]].map((it) => [it.opcode.name, it.block === fn.entry]);
    if (pair.every(([name, isFirst]) => instrs.some((it) => it.opcode.name === name && (it.block === fn.entry) === isFirst)))
      throw new Error('found');
  },
}) };`;

async function reduceSeeded(project: Project): Promise<string> {
  project.write('picky.mjs', PLUGIN);
  const builds = corpusOf(flags).flatMap(([platform, programs]) =>
    programs.map((program) => new Build(program, platform, flags.cflags)),
  );
  const sizes = [];
  for (const build of builds)
    for (const point of POINTS) {
      await build.llc(`-stop-before=${point}`, await build.ir(), '-o', project.at('in.mir'));
      for (let seed = 1; seed <= flags.seeds; seed++) {
        const reduce = `SEED=${seed + sizes.length} mirpipe reduce in.mir --plugin ./picky.mjs --passes picky -o out.mir`;
        const { status, stderr } = project.run(
          `${reduce}; llc-22 -run-pass=none -verify-machineinstrs out.mir -o -`,
        );
        if (status === 0) sizes.push(project.read('out.mir').split('\n').length - 1);
        else if (!stderr.includes('no pass fails')) fail(`${build} at ${point}: ${reduce}`, stderr);
      }
    }
  assert(sizes.length > 0, 'no seed made the pass fail');
  return `${sizes.length}, to these lines: ${sizes.sort((a, b) => a - b).join(' ')}`;
}

/** The manual's way from a failing build to a test, which must fail when the fault is put back. */
function walkThroughExample(project: Project): void {
  project.copy('examples/debugging');
  project.env.TMPDIR = project.folder;
  const reduceAsTold = (printed: string) => {
    project.sh(`rm -f reduced.mir; ${/^ *(mirpipe reduce .*)/m.exec(printed)?.[1]}`);
    project.sh('llc-22 -run-pass=none reduced.mir -o /dev/null; test $(wc -l < reduced.mir) -le 25');
  };
  const careless = '--set early-loads.careless=true';
  project.sh('mirpipe exec -- make test');
  reduceAsTold(project.sh(`mirpipe exec ${careless} -- make test`, 2));
  reduceAsTold(project.sh(`mirpipe bisect --no-check ${careless} -- make test`));
  for (const tool of ['mirpipe run %s --passes early-loads --no-check', 'llc -run-pass=none %s'])
    project.write(
      `test/${tool.slice(0, 3)}.mir`,
      `# RUN: ${tool} -o - | FileCheck %s\n${project.read('reduced.mir')}`,
    );
  project.sh('mirpipe update-test test/*.mir; lit-22 test');
  project.sh("sed -i 's/default: false/default: true/' early-loads.ts");
  assert.match(project.sh('lit-22 test', 1), /FAIL: early-loads :: mir\.mir/);
}

function compareWithLlvm(project: Project): void {
  const script = quoteForShell(
    path.resolve(flags.script ?? command.error("give LLVM's script with --script")),
  );
  let same = 0;
  for (const test of command.args) {
    for (const copy of ['ours.mir', 'theirs.mir'])
      project.write(copy, readFileSync(test, 'utf8').replace(/[ \t]+$/gm, ''));
    // LLVM's script cannot do every test either, as when it needs a build with assertions.
    if (project.run(`python3 -B ${script} --llc-binary llc-22 theirs.mir`).status !== 0) continue;
    // It adds its own version to the first line.
    const { status, stdout, stderr } = project.run(
      "mirpipe update-test ours.mir; diff -I 'NOTE: Assertions' theirs.mir ours.mir",
    );
    if (status === 0) same++;
    else fail(test, stdout + stderr);
  }
  console.log(`${same} of ${command.args.length} tests came out the same`);
}

if (command.args.length > 0) withProject(compareWithLlvm);
else runCases({ 'the example': walkThroughExample, reductions: reduceSeeded });
