import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { canonicalBodies } from '../../tools/conformance/compare';
import { CLI, project, ROOT } from '../support/cli';

const PROGRAMS = path.join(ROOT, 'tools/conformance/programs');
const SOURCE = `#include <stdio.h>
int calls;
__attribute__((noinline)) void hook(void) { calls += 100; }
__attribute__((noinline)) int work(int n) { int sum = 0; while (n--) sum = n & 1 ? sum * 3 + n : sum ^ calls++; return sum; }
int main(void) { int sum = work(9); printf("%d %d\\n", sum, calls); }`;

/** A pass called `mine`, whose `run` is on line 4 of mine.cjs. */
const plugin = (stages, run, fields = '') => `const mirpipe = require('mirpipe');
module.exports = { name: 'own', apply: (pipeline) => pipeline.addPass({
  name: 'mine', description: '', stages: ${JSON.stringify(stages)}, ${fields}
  run(fn) { ${run} } }) };`;
const MINE = 'compile a.ll --plugin ./mine.cjs --passes mine';

function setUp(files = {}, clang = '-O1 a.c') {
  const made = project({ 'a.c': SOURCE, 'tmp/.keep': '', ...files });
  const at = (name) => path.join(made.folder, name);
  const options = {
    cwd: made.folder,
    env: { ...process.env, TMPDIR: at('tmp') },
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  };
  const sh = (line) => execFileSync('sh', ['-c', line], options);
  sh(`clang++-22 -w -x ${clang.includes('.cpp') ? 'c++' : 'c'} -S -emit-llvm ${clang} -o a.ll`);
  return {
    ...made,
    at,
    options,
    sh,
    mirpipe: (line) => spawnSync(process.execPath, [CLI, ...line.split(' ')], options),
    execute: () => sh('clang++-22 a.o -o a.out && ./a.out'),
    leftovers: () => readdirSync(at('tmp')).filter((name) => name.startsWith('mirpipe')),
  };
}

const succeeds = ({ status, stderr }) =>
  expect({ status, stderr }).toEqual({ status: 0, stderr: expect.any(String) });

describe('with a pass that does nothing, the object is stock', () => {
  const idle = { 'mine.cjs': plugin({ framed: 'block-placement' }, '') };
  const CATCH = 'void f(); int g() { try { f(); } catch (int e) { return e; } return 0; }';

  test.each(['x86_64-pc-windows-msvc', 'aarch64-pc-windows-msvc', 'arm64-apple-macos', 'x86_64-linux-gnu'])(
    'on %s',
    (triple) => {
      const { mirpipe, sh } = setUp({ ...idle, 'a.cpp': CATCH }, `-O2 --target=${triple} a.cpp`);
      succeeds(mirpipe(`${MINE} --relocation-model pic`));
      sh('mv a.o ours.o && llc-22 -relocation-model=pic -filetype=obj a.ll -o a.o && cmp a.o ours.o');
    },
  );

  test('from bitcode, and from text as Windows saves it', () => {
    const { mirpipe, sh, read, write } = setUp(idle);
    sh('llvm-as-22 a.ll && llc-22 -relocation-model=pic -filetype=obj a.bc -o stock.o');
    write('a.ll', `\ufeff${read('a.ll').replaceAll('\n', '\r\n')}`);
    succeeds(mirpipe(MINE));
    succeeds(mirpipe(`${MINE.replace('a.ll', 'a.bc')} -o b.o`));
    sh('cmp a.o stock.o && cmp b.o stock.o');
  });
});

test.each([
  ['hazards/exceptions.cpp', ''],
  ['hazards/stack-protector.c', '-fstack-protector-all'],
  ['hazards/jumps.c', '-mretpoline'],
])('a plugin sees every function of %s', (file, flags) => {
  const { mirpipe, read } = setUp(
    { 'mine.cjs': plugin({ ssa: 'machine-sink' }, 'console.log(fn.name)') },
    `-O2 ${flags} ${PROGRAMS}/${file}`,
  );
  const defined = read('a.ll').match(/(?<=^define (?!available_externally)[^@]*@)[\w.]+/gm);
  expect(mirpipe(MINE).stdout.split('\n')).toEqual(expect.arrayContaining(defined));
});

test.each([
  ['x86_64-linux-gnu', 'machine-sink', 'machine-sink'],
  ['aarch64-linux-gnu', 'early-tailduplication', 'early-tailduplication'],
  ['riscv64-linux-gnu', 'postra-machine-sink,shrink-wrap', 'postra-machine-sink'],
  ['x86_64-linux-gnu', 'share-code,recolor', 'machine-cp,1'],
])('on %s, %s gives the same code inside LLVM as on its MIR', (triple, passes, point) => {
  const { mirpipe, sh, at } = setUp({}, `-O2 -fno-pic --target=${triple} ${PROGRAMS}/control-flow.c`);
  sh(`llc-22 -stop-before=${point} a.ll -o before.mir`);
  succeeds(mirpipe(`run before.mir --passes ${passes} -o text.mir`));
  succeeds(mirpipe(`run a.ll --passes ${passes} -o live.mir`));
  for (const name of ['before', 'text', 'live']) sh(`llc-22 -run-pass=none ${name}.mir -o ${name}.again.mir`);
  const [before, text, live] = ['before', 'text', 'live'].map((name) =>
    canonicalBodies(at(`${name}.again.mir`)),
  );
  expect(text).not.toEqual(before);
  expect(live).toEqual(text);
});

test('calls share a register mask that has no name only if it is the same', () => {
  const source = `#define CLOBBERS(reg) __attribute__((noinline)) static void reg(void) { asm volatile("" ::: #reg); }
CLOBBERS(rcx) CLOBBERS(rsi) void calls(void) { rcx(); rsi(); rcx(); rsi(); }`;
  const report = `const masks = fn.blocks.flatMap((block) => block.instrs).flatMap((instr) => instr.operands)
    .filter(({ kind }) => kind === 'register-mask').map(({ value }) => value);
    for (const mask of masks)
      console.log(masks.indexOf(mask), ...['rcx', 'rsi'].filter((name) => mask.clobbers(fn.target.tables.register(name))));`;
  const { mirpipe } = setUp(
    { 'a.c': source, 'mine.cjs': plugin({ framed: 'block-placement' }, report) },
    '-O1 -fno-optimize-sibling-calls --target=x86_64-linux-gnu a.c',
  );
  expect(mirpipe(`${MINE} -- -enable-ipra`).stdout).toBe('0 rcx\n1 rsi\n0 rcx\n1 rsi\n');
});

describe('edits come back', () => {
  const CLONE_ALL = `for (const block of fn.blocks) for (const instr of block.instrs) {
    if (instr.isLabelled || instr.opcode.name.endsWith('LABEL')) continue;
    const copy = instr.clone(); copy.update({ annotations: instr.annotations }); block.insert(copy, instr); instr.erase(); }`.replaceAll(
    '\n',
    '',
  );
  const RESPELL_ALL = `for (const block of fn.blocks) for (const instr of block.instrs) {
    instr.update({ memoryOperands: instr.memoryOperands.map((access) => new access.constructor({ ...access })) });
    instr.operands.forEach((operand, index) => operand.kind !== 'register' && operand.kind !== 'mc-symbol' && instr.setOperand(index, { ...operand })); }`.replaceAll(
    '\n',
    '',
  );
  const SPLIT_ALL =
    'for (const block of fn.blocks) for (const to of [...block.successors]) if (block.successors.length > 1) mirpipe.splitEdge(block, to);';
  const PLACES = [
    { ssa: 'machine-cse' },
    { ssa: 'phi-node-elimination' },
    { unallocated: 'twoaddressinstruction' },
    { unallocated: 'machine-scheduler' },
    { unallocated: 'greedy' },
    { allocated: 'stack-slot-coloring' },
    { framed: 'block-placement' },
  ];
  const { write, mirpipe, sh, execute } = setUp({}, `-O2 -g ${PROGRAMS}/hazards/exceptions.cpp`);
  sh('llc-22 -relocation-model=pic -filetype=obj a.ll -o a.o');
  const expected = execute();

  describe.each([
    ['clones', CLONE_ALL],
    ['operands and accesses made anew', RESPELL_ALL],
    ['new blocks', SPLIT_ALL],
  ])('%s', (_, run) => {
    test.each(PLACES)('at %j', (stages) => {
      write('mine.cjs', plugin(stages, run, "changes: 'behaviour',"));
      const outcome = mirpipe(`${MINE} -- -verify-machineinstrs -emit-call-site-info`);
      succeeds(outcome);
      expect(outcome.stderr).toMatch(/[1-9]\d* of \d+ functions changed/);
      expect(execute()).toBe(expected);
      sh('llvm-dwarfdump-22 --verify --quiet a.o');
    });
  });

  test('a constant, a stack object and a symbol that a pass adds', () => {
    const run = `if (fn.name !== 'main') return; const { tables } = fn.target; const none = () => mirpipe.useOf(tables.noRegister);
      const at = (base, offset) => [base, mirpipe.immediate(1), none(), offset, none()];
      const rip = () => mirpipe.useOf(tables.register('rip')); const gr32 = tables.regClass('gr32');
      const [one, two] = [fn.createRegister(gr32), fn.createRegister(gr32)];
      const slot = at(mirpipe.valueOperand('stack-object', fn.frame.addObject({ size: 4, alignment: 4 })), mirpipe.immediate(0));
      const first = fn.entry.first;
      for (const [opcode, operands] of [
        ['MOV32rm', [mirpipe.defOf(one), ...at(rip(), mirpipe.pooledConstant(fn, 'i32 4096', 4))]],
        ['MOV32mr', [...slot, mirpipe.useOf(one)]], ['MOV32rm', [mirpipe.defOf(two), ...slot]],
        ['MOV32mr', [...at(rip(), mirpipe.valueOperand('global', '@calls')), mirpipe.useOf(two)]],
      ]) fn.entry.insert(fn.createInstr(opcode, operands), first);`;
    const { mirpipe, execute } = setUp({
      'mine.cjs': plugin({ ssa: 'machine-sink' }, run, "changes: 'behaviour',"),
    });
    succeeds(mirpipe(`${MINE} -- -verify-machineinstrs`));
    expect(execute()).toMatch(/ 4101\n/);
  });
});

describe('failure', () => {
  const failure = (stages, run, fields = '', flags = '') => {
    const { mirpipe, read, leftovers } = setUp({ 'mine.cjs': plugin(stages, run, fields), 'a.o': 'earlier' });
    const { status, stderr } = mirpipe(MINE + flags);
    const unmentioned = leftovers().filter((name) => !stderr.includes(name));
    expect([read('a.o'), unmentioned]).toEqual(['earlier', []]);
    return `${status} ${stderr}`;
  };
  const SSA = { ssa: 'machine-sink' };

  test("names the function, the pass, the plugin and the plugin's line", () => {
    expect(failure(SSA, "throw new Error('boom')")).toMatch(
      /^1 a\.ll: error: in function 'hook', plugin 'own' failed in pass 'mine': boom\n +at mine\.cjs:4\n.*The function is saved/s,
    );
  });

  test("names the pass after which llc's verifier fails", () => {
    const run =
      "fn.entry.insert(fn.createInstr('ADJCALLSTACKUP64', [mirpipe.immediate(8), mirpipe.immediate(0)]), fn.entry.first)";
    expect(failure(SSA, run, "changes: 'behaviour',", ' -- -verify-machineinstrs')).toMatch(
      /^1 .*after 'hook' was changed by pass 'mine' of plugin 'own', llc/,
    );
  });

  test('names the pass whose operand LLVM cannot read', () => {
    const run =
      "for (const instr of fn.entry.instrs) instr.operands.forEach(({ kind }, index) => kind === 'global' && instr.setOperand(index, mirpipe.valueOperand('global', '@nothing')))";
    expect(failure(SSA, run, "changes: 'behaviour',")).toMatch(
      /^1 .*'hook' was changed by pass 'mine'.*undefined global value '@nothing'/s,
    );
  });

  test('an edit in the middle of allocation is refused', () => {
    expect(
      failure(
        { unallocated: { after: 'greedy' } },
        "fn.entry.insert(fn.createInstr('NOOP', []), fn.entry.first)",
        "changes: 'behaviour',",
      ),
    ).toMatch(/^1 .*half allocated/);
  });

  test.each([
    ["skip: () => 'no room',", /^1 .*pass 'mine' cannot run on 'hook': no room/],
    ['supports: () => false,', /^1 .*'mine' must run on every function, but is not among/],
  ])('a mandatory pass with %s', (fields, message) => {
    expect(failure(SSA, '', `isMandatory: true, ${fields}`)).toMatch(message);
  });

  test('an error in the IR is located', () => {
    const { mirpipe, write } = setUp();
    write('a.ll', 'define void @f() {\n  ret i32 0\n}\n');
    expect(mirpipe('compile a.ll')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^a\.ll:2:7: error: value doesn't match/),
    });
  });

  test('a missing temporary folder is named', () => {
    const { options, at } = setUp();
    const env = { ...options.env, TMPDIR: at('absent') };
    expect(spawnSync(process.execPath, [CLI, 'compile', 'a.ll'], { ...options, env })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('temporary folder'),
    });
  });

  test.each([
    ['mirpipe', 'SIGINT'],
    ['mirpipe', 'SIGTERM'],
    ['mirpipe', 'SIGKILL'],
    ['llc', 'SIGKILL'],
  ])('when %s gets %s, both end', async (victim, signal) => {
    const wait = "const fs = require('fs'); fs.writeFileSync('stuck', ''); while (fs.existsSync('stuck'));";
    const { at, options, read, leftovers, sh } = setUp({ 'mine.cjs': plugin(SSA, wait), 'a.o': 'earlier' });
    const child = spawn(process.execPath, [CLI, ...MINE.split(' ')], { ...options, stdio: 'ignore' });
    const exit = once(child, 'exit');
    while (!existsSync(at('stuck')) && child.exitCode === null) await setTimeout(20);
    const llc = Number(sh(`pgrep -P ${child.pid} llc`));
    process.kill(victim === 'llc' ? llc : child.pid, signal);
    if (victim === 'llc') sh('rm stuck');
    expect(await exit).toEqual(victim === 'llc' ? [1, null] : [null, signal]);
    while (existsSync(`/proc/${llc}`) && !/ Z /.test(sh(`cat /proc/${llc}/stat 2>&1 || true`)))
      await setTimeout(20);
    expect([read('a.o'), leftovers()]).toEqual(['earlier', []]);
  });
});

test("LLVM's own pass runs for a function that a required one skips", () => {
  const fields = "isRequired: true, replaces: ['prologepilog'], skip: () => 'not today',";
  const { mirpipe, sh } = setUp({ 'mine.cjs': plugin({ allocated: 'prologepilog' }, '', fields) });
  succeeds(mirpipe(MINE));
  sh('llc-22 -relocation-model=pic -filetype=obj a.ll -o stock.o && cmp a.o stock.o');
});

test('the kept MIR can be run on, and an unchanged object is marked as up to date', () => {
  const { mirpipe, at, sh } = setUp();
  succeeds(mirpipe('compile a.ll'));
  utimesSync(at('a.o'), 1, 1);
  succeeds(mirpipe('compile a.ll --keep-temps kept'));
  expect(statSync(at('a.o')).mtimeMs).toBeGreaterThan(1000);
  sh('llc-22 -run-pass=machine-sink kept/*/02-before-machine-sink.mir -o /dev/null');
});

test.each(['a.o', 'a.s'])("measure sets %s beside llc's own", (output) => {
  const { mirpipe, at } = setUp({}, `-Os ${PROGRAMS}/control-flow.c`);
  succeeds(
    mirpipe(`compile a.ll --preset size --reporter measure --set measure.file=sizes.json -o ${output}`),
  );
  const [{ size, functions }] = JSON.parse(readFileSync(at('sizes.json'), 'utf8')).files;
  expect(size.result).toBeLessThan(size.baseline);
  expect(functions.find(({ name }) => name === 'main')).toMatchObject({
    size: { baseline: expect.any(Number) },
    cost: { result: expect.any(Number) },
  });
});

test('a pass can read the IR of its own function and of another', () => {
  const run =
    "if (fn.name === 'main') console.log(JSON.stringify([fn.ir.body.instructions.at(-1), fn.ir.module.findFunction('hook').body.instructions.at(-1), fn.ir.module.callee('@printf').parameters.at(-1), fn.ir.module.flag('PIC Level')]))";
  const { mirpipe } = setUp({ 'mine.cjs': plugin({ ssa: 'machine-sink' }, run) });
  expect(JSON.parse(mirpipe(MINE).stdout)).toEqual(['ret i32 0', 'ret void', '...', '2']);
});
