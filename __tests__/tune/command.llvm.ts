import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { weighElf } from '../../src/search/tune/object-size';
import { CLI } from '../support/cli';
import { LOOPS, llvmProject } from '../support/llvm-project';
import { eventually } from '../support/watch';

const FILE = 'mirpipe.tuning.json';
const TUNE = 'tune a.ll --passes none --json';
const CODE_BYTES = `llvm-size-22 -A "$@" | awk '/^.text/ { n += $2 } END { print n }'`;
const tunedIn = (text) =>
  Object.fromEntries(JSON.parse(text).modules.map(({ input, functions }) => [input, functions.length]));

test('a search is the same with any jobs, and compile replays it, with -g too', () => {
  const { mirpipe, read, at, sh, leftovers } = llvmProject();
  const report = JSON.parse(mirpipe(`${TUNE} --trials 12 -j 1 --export log/tried.jsonl`).stdout);
  expect([report.failures, leftovers()]).toEqual([[], []]);
  expect(report.after).toBeLessThan(report.before);
  const lines = read('log/tried.jsonl').trim().split('\n').map(JSON.parse);
  expect(lines).toContainEqual(
    expect.objectContaining({
      step: 'llvm@llvm',
      key: 'run: loop-reduce',
      proposed: true,
      answer: false,
      features: expect.objectContaining({ pass: 'loop-reduce' }),
    }),
  );
  mirpipe(`${TUNE} --trials 12 -j 3 -o again.json --export again.jsonl`);
  expect([read('again.json'), read('again.jsonl')]).toEqual([read(FILE), read('log/tried.jsonl')]);

  const replayed = new RegExp(`replayed for ${report.files[0].tuned} functions?\n`);
  expect(mirpipe(`compile a.ll --tuning ${FILE}`).stderr).toMatch(replayed);
  expect(weighElf(readFileSync(at('a.o'))).total).toBe(report.after);
  expect(sh('clang-22 a.o && ./a.out')).toBe(sh('clang-22 -w -fwrapv a.c && ./a.out'));
  sh('clang-22 -g -fno-discard-value-names -Os -w -fwrapv -S -emit-llvm a.c');
  expect(mirpipe(`compile a.ll --tuning ${FILE}`).stderr).toMatch(replayed);
});

test('a second search keeps what the file has, and an edit outdates only its function', () => {
  const { mirpipe, read, write, sh } = llvmProject();
  mirpipe(`${TUNE} --trials 12 -j 1`);
  const first = read(FILE);
  sh('mkdir other && cp a.ll other');
  const { status, stderr } = mirpipe('tune other/a.ll missing.ll --trials 1 -j 1');
  expect([status, stderr]).toEqual([1, expect.stringContaining('missing.ll: error: cannot read the file')]);
  expect(tunedIn(read(FILE))).toEqual({ ...tunedIn(first), 'other/a.ll': expect.any(Number) });
  expect(mirpipe('tune a.ll --objective cost').stderr).toContain('for size with --passes none, not for cost');

  write('a.c', LOOPS.replace('i * 7', 'i * 11'));
  sh('clang-22 -Os -w -fwrapv -S -emit-llvm a.c');
  expect(mirpipe(`compile a.ll --tuning ${FILE}`).stderr).toContain('ignored for 1 function changed since');
});

test('a build is run once, and exec replays what was found', () => {
  const { mirpipe, read, at, sh, leftovers } = llvmProject();
  const build = ['sh', '-c', 'echo >> builds; clang-22 -Os -w -fwrapv -ffunction-sections -c a.c'];
  const report = JSON.parse(mirpipe('tune --preset size --trials 12 -j 1 --json --', ...build).stdout);
  expect([read('builds'), report.failures, leftovers()]).toEqual(['\n', [], []]);
  expect(tunedIn(read(FILE))['a.c']).toBeGreaterThan(0);
  expect(mirpipe(`exec --tuning ${FILE} --`, ...build).stderr).not.toContain('ignored');
  expect(weighElf(readFileSync(at('a.o'))).total).toBe(report.after);
  expect(sh('clang-22 a.o && ./a.out')).toBe(sh('clang-22 -w -fwrapv a.c && ./a.out'));
  expect(mirpipe('tune --preset size -- true').stderr).toContain('compiled nothing');
  expect(mirpipe('tune --preset size -- false').stderr).toContain('failed with status 1');
});

test("a command's number can be the objective, and names stay text", () => {
  const odd = "it's $(touch made) `touch made`;.ll";
  const { mirpipe, at, read, write } = llvmProject();
  write(odd, read('a.ll'));
  const { before, after } = JSON.parse(mirpipe(`${TUNE} --trials 20 -j 2 --command`, CODE_BYTES, odd).stdout);
  expect([after < before, existsSync(at('made'))]).toEqual([true, false]);
});

test('a number that is low only once is no gain', () => {
  const { mirpipe, read } = llvmProject();
  const lucky = 'echo "$1" >> runs; if [ $(wc -l < runs) = 2 ]; then echo 1; else echo 5; fi';
  const report = JSON.parse(mirpipe(`${TUNE} --trials 5 -j 1 --command`, lucky).stdout);
  expect([report.after, tunedIn(read(FILE))]).toEqual([5, { 'a.ll': 0 }]);
  expect(read('runs').split('\n').length).toBeGreaterThan(4);
});

test.each([
  ['echo oops >&2; false', /the command .* exited with 1:\noops/],
  ['echo fast; true', /must end its output with a line that starts with a number; its last line is "fast"/],
])('a command that gives no number is an error: %s', (command, message) => {
  const { mirpipe, at, leftovers } = llvmProject();
  expect(mirpipe('tune a.ll -j 1 --command', command)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(message),
  });
  expect([existsSync(at(FILE)), leftovers()]).toEqual([false, []]);
});

test('Ctrl-C keeps the best so far', async () => {
  const { options, read, leftovers } = llvmProject();
  const child = spawn(process.execPath, [CLI, ...`${TUNE} --time 1h -j 1 --export log`.split(' ')], options);
  const exit = once(child, 'exit');
  const gains = () =>
    read('log')
      .split('\n')
      .slice(0, -1)
      .map(JSON.parse)
      .filter(({ outcome }) => outcome.after < outcome.before);
  await eventually(() => expect(gains()).not.toEqual([]));
  child.kill('SIGINT');
  expect([(await exit)[0], leftovers()]).toEqual([130, []]);
  expect(tunedIn(read(FILE))['a.ll']).toBeGreaterThan(0);
});

test('a pass that the program depends on is left alone, and cost can be the objective', () => {
  const hardening = `import { definePass, definePlugin, yesOrNo } from 'mirpipe';
const pass = definePass({
  name: 'harden', description: '', stages: { ssa: 'machine-sink' }, changes: 'behaviour', decisions: { guard: yesOrNo('') },
  run(fn, context) { if (context.decide('guard', true, {})) fn.entry.insert(fn.createInstr('LFENCE', []), fn.entry.first); },
});
export default definePlugin({ name: 'harden', apply: (pipeline) => pipeline.addPass(pass) });`;
  const { mirpipe, read } = llvmProject({ 'harden.ts': hardening });
  const line =
    'tune a.ll --plugin harden.ts --passes harden --objective cost --trials 30 --export log --json';
  const { before, after, trials } = JSON.parse(mirpipe(line).stdout);
  expect([after <= before, trials]).toEqual([true, 30]);
  expect(read('log')).not.toContain('harden');
});

test.each(['x86_64-linux-gnu', 'i686-linux-gnu', 'riscv64-linux-gnu', 'aarch64_be-linux-gnu'])(
  'on %s, a function is charged with its unwind entry and its jump table',
  (triple) => {
    const source =
      'void g(int); void f(int x) { switch (x) { case 0: g(9); case 1: g(2); case 2: g(7); case 3: g(1); case 4: g(5); } g(0); }';
    const { sh, at } = llvmProject({ 'b.c': `${source}\n${source.replace('void f', 'void h')}` });
    sh(`clang-22 --target=${triple} -O1 -fno-pic -ffunction-sections -fasynchronous-unwind-tables -c b.c`);
    const sections = Object.fromEntries(
      Array.from(sh('llvm-size-22 -A b.o').matchAll(/^(\.\S+) +(\d+)/gm), ([, name, size]) => [name, +size]),
    );
    const [entry] = Array.from(
      sh('llvm-dwarfdump-22 --eh-frame b.o').matchAll(/^\w+ (\w+) \w+ FDE/gm),
      ([, size]) => 4 + Number.parseInt(size, 16),
    );
    const { total, functions } = weighElf(readFileSync(at('b.o')));
    expect(functions.get('f')).toBe(sections['.text.f'] + (sections['.rodata.f'] ?? 0) + entry);
    expect(total).toBe(Number(sh('llvm-size-22 b.o').split('\n')[1].trim().split(/\s/)[0]));
  },
);

test("the measure reporter sets sizes beside llc's, and the object stays the same", () => {
  const { mirpipe, read, sh } = llvmProject();
  mirpipe('compile a.ll --preset size --reporter measure --set measure.file=m.json');
  mirpipe('compile a.ll --preset size -o plain.o');
  sh('cmp a.o plain.o && llc-22 -relocation-model=pic -filetype=obj a.ll -o stock.o');
  const [baseline, result] = ['stock.o', 'a.o'].map((file) => Number(sh(`set -- ${file}; ${CODE_BYTES}`)));
  expect(JSON.parse(read('m.json')).files[0]).toMatchObject({ baseline: 'llc', size: { baseline, result } });
});
