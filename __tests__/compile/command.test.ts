import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync, statSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { CLI, project, ROOT } from '../support/cli';

const FAKE = `#!${process.execPath}\n${readFileSync(path.join(ROOT, '__tests__/fixtures/fake-llvm.cjs'))}`;
const MIR = readFileSync(path.join(ROOT, 'examples/lookup.mir'), 'utf8');
const IR = 'target triple = "x86_64-unknown-linux-gnu"\ndefine void @lookup() {\n  ret void\n}\n';

/** A project with a stand-in for LLVM as the only thing on the PATH. */
function setUp(files = {}) {
  const made = project({
    'bin/llc': FAKE,
    'bin/opt': FAKE,
    'lookup.mir': MIR,
    'a.ll': IR,
    'tmp/.keep': '',
    ...files,
  });
  const at = (name) => path.join(made.folder, name);
  for (const tool of ['llc', 'opt']) chmodSync(at(`bin/${tool}`), 0o755);
  const options = { cwd: made.folder, env: { PATH: at('bin'), TMPDIR: at('tmp') }, encoding: 'utf8' };
  return {
    ...made,
    at,
    options,
    mirpipe: (line) => spawnSync(process.execPath, [CLI, ...line.split(' ')], options),
    leftovers: () => readdirSync(at('tmp')).filter((name) => name.startsWith('mirpipe')),
  };
}

test("the pass runs in place of llc's, and every leg gets the same flags", () => {
  const { mirpipe, read, leftovers } = setUp();
  const { status } = mirpipe(
    'compile a.ll --passes machine-sink -O3 --mcpu znver3 --relocation-model pic -- -function-sections',
  );
  expect(status).toBe(0);
  const common =
    '-mtriple=x86_64-unknown-linux-gnu -mcpu=znver3 -O3 -relocation-model=pic -function-sections';
  expect(read('calls')).toBe(
    `${common} -stop-before=machine-sink -o\n${common} -start-after=machine-sink -filetype=obj -o\n`,
  );
  expect(read('a.o')).toBe(mirpipe('run lookup.mir --passes machine-sink -o -').stdout);
  expect(read('a.o')).not.toBe(MIR);
  expect(leftovers()).toEqual([]);
});

test('pushes are turned off where they cannot be repaired, and PIC follows the module', () => {
  const { mirpipe, read } = setUp({ 'a.ll': `${IR}!0 = !{i32 8, !"PIC Level", i32 2}\n` });
  mirpipe('compile a.ll --passes machine-cp --mtriple x86_64-linux-gnux32 -o a.s');
  expect(read('calls')).toMatch(/^(.*-relocation-model=pic.*-no-x86-call-frame-opt.*\n){2}$/);
  expect(read('calls')).toContain('-filetype=asm');
});

test('a function with landing pads is left to llc, and the summary says why', () => {
  const ir = IR.replace('{\n', 'personality ptr null {\n  %pad = landingpad { ptr, i32 } cleanup\n');
  const { mirpipe, read } = setUp({ 'a.ll': ir });
  expect(mirpipe('compile a.ll').stderr).toMatch(/because it has landing pads.*\n {2}lookup/);
  expect(read('a.o')).toBe(ir);
});

test("a failure shows llc's error and keeps the earlier object", () => {
  const { mirpipe, read, leftovers } = setUp({ 'a.o': 'earlier', behaviour: 'fail' });
  expect(mirpipe('compile a.ll')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('llc failed:\nerror: out of luck'),
  });
  expect([read('a.o'), leftovers()]).toEqual(['earlier', []]);
});

test.each(['SIGINT', 'SIGTERM', 'SIGKILL'])(
  '%s keeps the earlier object and leaves nothing behind',
  async (signal) => {
    const { at, options, read, leftovers } = setUp({ 'a.o': 'earlier', behaviour: 'hang' });
    const child = spawn(process.execPath, [CLI, 'compile', 'a.ll', '--passes', 'machine-sink'], options);
    const exit = once(child, 'close');
    child.stderr.resume();
    while (!existsSync(at('hanging')) && child.exitCode === null) await setTimeout(20);
    child.kill(signal);
    expect([(await exit)[1], read('a.o'), leftovers()]).toEqual([signal, 'earlier', []]);
  },
  30_000,
);

test('SIGTERM ends a plugin that is stuck, and leaves nothing behind', async () => {
  const stuck = `module.exports = { name: 'p', apply: ({ hooks }) =>
    hooks.beforeFunction.tap('p', () => { require('fs').writeFileSync('stuck', ''); for (;;); }) };`;
  const { at, options, leftovers } = setUp({ 'p.cjs': stuck });
  const child = spawn(
    process.execPath,
    [CLI, 'compile', 'a.ll', '--passes', 'machine-sink', '--plugin', 'p.cjs'],
    options,
  );
  const exit = once(child, 'close');
  child.stderr.resume();
  while (!existsSync(at('stuck')) && child.exitCode === null) await setTimeout(20);
  child.kill('SIGTERM');
  expect([(await exit)[1], leftovers()]).toEqual(['SIGTERM', []]);
});

test('a missing temporary folder is named in the error', () => {
  const { at, options } = setUp({});
  const env = { ...options.env, TMPDIR: at('absent') };
  const { status, stderr } = spawnSync(
    process.execPath,
    [CLI, 'compile', 'a.ll', '--passes', 'machine-sink'],
    { ...options, env },
  );
  expect([status, String(stderr)]).toEqual([
    1,
    expect.stringMatching(/error: cannot write to the temporary folder '.*absent'/),
  ]);
});

test('temporary files can be kept, and an unchanged object is marked as up to date', () => {
  const { mirpipe, at } = setUp({ 'a.o': IR });
  utimesSync(at('a.o'), 1, 1);
  mirpipe('compile a.ll --passes none --keep-temps kept');
  expect(statSync(at('a.o')).mtimeMs).toBeGreaterThan(1000);
  expect(readdirSync(at('kept'), { recursive: true }).join()).toMatch(/whole\.ll/);
});

test.each([
  ['compile a.ll --llc nowhere', {}, /cannot find llc at 'nowhere'; install LLVM 22 \('apt install llvm-22'/],
  ['compile a.ll', { behaviour: 'old' }, /is LLVM 19\.1\.7, but the target's tables are from LLVM 22/],
  ['compile a.ll -- -stop-after=greedy', {}, /llc cannot be given '-stop-after=greedy'/],
  ['compile a.ll -- -enable-ipra', {}, /not in MIR/],
  ['compile a.ll -o ./a.ll', {}, /is the input/],
  ['compile a.ll b.ll', {}, /one file/],
])('%s is wrong usage', (line, files, message) => {
  expect(setUp(files).mirpipe(line)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});

test('compile refuses MIR', () => {
  expect(setUp().mirpipe('compile lookup.mir')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('this is MIR'),
  });
});

test('run asks llc for the MIR of an IR file', () => {
  const { mirpipe, read } = setUp();
  expect(mirpipe('run a.ll --passes machine-sink --out-dir out').status).toBe(0);
  expect(read('out/a.mir')).toBe(mirpipe('run lookup.mir --passes machine-sink -o -').stdout);
});

describe('a mandatory pass', () => {
  const plugin = (fields = '') => `module.exports = { name: 'guard', apply: (pipeline) => pipeline.addPass({
    name: 'guard', description: '', stages: { ssa: 'machine-sink' }, isMandatory: true, run() {}, ${fields}
  }, { before: 'machine-sink' }) };`;
  const withPad = IR.replace('{\n', 'personality ptr null {\n  %pad = landingpad { ptr, i32 } cleanup\n');
  const compile = (files, passes = 'machine-sink') => {
    const { mirpipe, at } = setUp({ 'guard.cjs': plugin(), ...files });
    const { status, stderr } = mirpipe(`compile a.ll --plugin ./guard.cjs --passes ${passes}`);
    return { status, stderr, isWritten: existsSync(at('a.o')) };
  };

  test('compiles when it runs on every function', () => {
    expect(compile({})).toMatchObject({ status: 0, isWritten: true });
  });

  test.each([
    ['is set aside', { 'a.ll': withPad }, undefined, /left to llc:\n {2}lookup: it has landing pads/],
    ['is skipped', { 'guard.cjs': plugin("skip: () => 'no room'") }, undefined, /on 'lookup': no room/],
    ['is of another target', { 'guard.cjs': plugin('supports: () => false') }, undefined, /not among/],
    ['never meets it', {}, 'machine-cp', /'guard' must run on every function, but is not among/],
  ])('fails the compile when a function %s', (_, files, passes, message) => {
    expect(compile(files, passes)).toEqual({
      status: 1,
      stderr: expect.stringMatching(message),
      isWritten: false,
    });
  });
});
