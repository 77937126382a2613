// Checks `reduce` and `update-test` against LLVM: llc must accept what is reduced, and FileCheck what is generated.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { fail, list } from './command-line';
import { mirpipe } from './mirpipe';
import { LAUNCHER, MIRPIPE, ROOT, sh, withTemporaryFolder } from './shell';

const { values, positionals: llvmTests } = parseArgs({
  allowPositionals: true,
  options: {
    triples: {
      type: 'string',
      default: 'x86_64-linux-gnu,aarch64-linux-gnu,riscv64-linux-gnu,thumbv6m-linux-gnueabi',
    },
    programs: { type: 'string', default: 'control-flow.c' },
    cflags: { type: 'string', default: '-O2' },
    'no-example': { type: 'boolean' },
    script: { type: 'string' },
    seeds: { type: 'string', default: '1' },
  },
});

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

async function reduceSeeded(folder: string): Promise<void> {
  const [plugin, ir, input, output] = ['picky.mjs', 'in.ll', 'in.mir', 'out.mir'].map((name) =>
    path.join(folder, name),
  );
  writeFileSync(plugin, PLUGIN);
  const sizes = [];
  for (const triple of list(values.triples))
    for (const program of list(values.programs)) {
      const source = path.join(__dirname, 'programs', program);
      await sh([
        'clang-22',
        `--target=${triple}`,
        ...values.cflags.split(' '),
        '-w',
        '-S',
        '-emit-llvm',
        source,
        '-o',
        ir,
      ]);
      for (const point of POINTS) {
        await sh(['llc-22', `-stop-before=${point}`, ir, '-o', input]);
        for (let seed = 1; seed <= Number(values.seeds); seed++) {
          process.env.SEED = String(seed + sizes.length);
          writeFileSync(output, '');
          try {
            await mirpipe(['reduce', input, '--plugin', plugin, '--passes', 'picky', '-o', output]);
            sizes.push(readFileSync(output, 'utf8').split('\n').length - 1);
            await sh(['llc-22', '-run-pass=none', '-verify-machineinstrs', output, '-o', '/dev/null']);
          } catch (error) {
            if (!String(error).includes('no pass fails'))
              fail(
                `${triple} ${program} ${point} ${process.env.SEED}\n${readFileSync(output, 'utf8').slice(0, 1500)}`,
                error,
              );
          }
        }
      }
    }
  assert(sizes.length > 0, 'no seed made the pass fail');
  console.log(`${sizes.length} reductions, to these lines: ${sizes.sort((a, b) => a - b).join(' ')}`);
}

/** The manual's way from a failing build to a test, which must fail when the fault is put back. */
async function walkThroughExample(parent: string): Promise<void> {
  const folder = path.join(parent, 'example');
  const filter = (file: string) => path.basename(file) !== 'build';
  cpSync(path.join(ROOT, 'examples/debugging'), folder, { recursive: true, filter });
  mkdirSync(path.join(folder, 'bin'));
  writeFileSync(path.join(folder, 'bin/mirpipe'), LAUNCHER, { mode: 0o755 });
  const env = { ...process.env, TMPDIR: parent, PATH: `${folder}/bin:${process.env.PATH}` };
  const run = (script: string, status = 0) => {
    const result = spawnSync('sh', ['-c', `exec 2>&1; ${script}`], { cwd: folder, env, encoding: 'utf8' });
    assert.equal(result.status, status, `${script}\n${result.stdout}`);
    return result.stdout;
  };
  const reduceAsTold = (printed: string) => {
    run(`rm -f reduced.mir; ${/^ *(mirpipe reduce .*)/m.exec(printed)?.[1]}`);
    run('llc-22 -run-pass=none reduced.mir -o /dev/null && test $(wc -l < reduced.mir) -le 25');
  };
  const careless = '--set early-loads.careless=true';
  run('mirpipe exec -- make test');
  reduceAsTold(run(`mirpipe exec ${careless} -- make test`, 2));
  reduceAsTold(run(`mirpipe bisect --no-check ${careless} -- make test`));
  for (const tool of ['mirpipe run %s --passes early-loads --no-check', 'llc -run-pass=none %s']) {
    run(`(echo '# RUN: ${tool} -o - | FileCheck %s'; cat reduced.mir) > test/${tool.slice(0, 3)}.mir`);
  }
  run('mirpipe update-test test/*.mir && lit-22 test');
  run("sed -i 's/default: false/default: true/' early-loads.ts");
  assert.match(run('lit-22 test', 1), /FAIL: early-loads :: mir\.mir/);
  console.log('the example: ok');
}

/** Returns false if LLVM's script cannot do the test either, as when it needs a build with assertions. */
async function compareWithLlvm(folder: string, test: string): Promise<boolean> {
  const [ours, theirs] = ['ours.mir', 'theirs.mir'].map((name) => path.join(folder, name));
  for (const copy of [ours, theirs]) writeFileSync(copy, readFileSync(test, 'utf8').replace(/[ \t]+$/gm, ''));
  const script = values.script ?? assert.fail('give the path of update_mir_test_checks.py with --script');
  if (spawnSync('python3', ['-B', script, '--llc-binary', 'llc-22', theirs]).status !== 0) return false;
  await sh([process.execPath, MIRPIPE, 'update-test', ours]);
  // LLVM's script adds its own version to the first line.
  await sh(['diff', '-I', 'NOTE: Assertions', theirs, ours]).catch((error) => Promise.reject(error.stdout));
  return true;
}

withTemporaryFolder(async (folder) => {
  let same = 0;
  for (const test of llvmTests)
    await compareWithLlvm(folder, path.resolve(test)).then(
      (isSame) => {
        same += Number(isSame);
      },
      (error) => fail(test, error),
    );
  if (llvmTests.length > 0) return console.log(`${same} of ${llvmTests.length} tests came out the same`);
  if (!values['no-example']) await walkThroughExample(folder).catch((error) => fail('the example', error));
  await reduceSeeded(folder);
});
