import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { CLI, ROOT } from '../support/cli';
import { pluginSource, sunk } from '../support/sinkable';
import { toyModule, toyProject } from '../support/toy-llvm';
import { eventually } from '../support/watch';

const FILE = 'mirpipe.tuning.json';
const tunedIn = (text) =>
  Object.fromEntries(
    JSON.parse(text).modules.map(({ input, functions }) => [input, functions.map(({ name }) => name)]),
  );

/** Counts the multiplications that have sunk in the objects it is given. */
const COUNTER = `const text = process.argv.slice(2).map((file) => require('fs').readFileSync(file, 'utf8')).join('');
console.log('counting');
console.log(text.split(/^name:/m).filter((fn) => fn.indexOf('IMUL') > fn.indexOf('bb.1:')).length, 'have sunk');`;

test('it finds each gain and nothing else, the same with any jobs, and compile replays it', () => {
  const { mirpipe, read, leftovers } = toyProject();
  const { status, stderr } = mirpipe('tune a.ll --trials 12 -j 1 --export log/tried.jsonl');
  expect([status, leftovers()]).toEqual([0, []]);
  expect(stderr).toContain('a.ll: 2 of 3 functions tuned; bytes 60 -> 52 (-13.33%)');
  expect(JSON.parse(read(FILE)).modules[0].functions).toMatchObject([
    { name: 'f', before: 20, after: 16 },
    { name: 'h', before: 20, after: 16 },
  ]);
  // IR is compiled for the survey and to confirm. Trials start from MIR, and leave out what has not changed.
  const calls = read('calls').trim().split('\n');
  expect(calls.filter((call) => call.startsWith('.ll'))).toHaveLength(3);
  expect(calls.some((call) => /^\.mir \w(,\w)?$/.test(call))).toBe(true);

  const lines = read('log/tried.jsonl').trim().split('\n').map(JSON.parse);
  expect(lines.find((line) => line.function === 'g' && line.decision === 'sink')).toMatchObject({
    pass: 'machine-sink',
    proposed: true,
    answer: false,
    features: { 'instr.opcode': 'IMUL64rri32', 'from.frequency': 1, 'to.frequency': 0.5 },
    outcome: { objective: 'size', before: 20, after: 24, changes: 1 },
  });

  mirpipe('tune a.ll --trials 12 -j 3 -o again.json --export again.jsonl');
  expect([read('again.json'), read('again.jsonl')]).toEqual([read(FILE), read('log/tried.jsonl')]);
  expect(mirpipe(`compile a.ll --tuning ${FILE}`).stderr).toContain('replayed for 2 functions\n');
  expect(sunk(read('a.o'))).toEqual([false, true, false]);
});

test('a gain that a real compile does not show is not saved', () => {
  const { mirpipe, read } = toyProject({ behaviour: 'deceive' });
  const report = JSON.parse(mirpipe('tune a.ll --trials 12 -j 1 --json').stdout);
  expect(report).toMatchObject({ before: 60, after: 56 });
  expect(tunedIn(read(FILE))).toEqual({ 'a.ll': ['h'] });
});

test('a change that llc fails on costs only its trial', () => {
  const { mirpipe, read } = toyProject({ behaviour: 'crash' });
  const { status, stderr } = mirpipe('tune a.ll --trials 6 -j 1');
  expect([status, tunedIn(read(FILE))]).toEqual([0, { 'a.ll': [] }]);
  expect(stderr).toMatch(/warning: \d+ trials? failed.*out of luck.*60, with no gain/s);
});

test('a second search keeps what the file has, and namesakes stay apart', () => {
  const { mirpipe, read, write } = toyProject({ 'other/a.ll': toyModule('a.c', { f: 4, g: 7 }) });
  mirpipe('tune a.ll --trials 12 -j 1');
  const { status, stderr } = mirpipe('tune other/a.ll missing.ll --trials 12 -j 1');
  expect([status, stderr]).toEqual([1, expect.stringContaining('missing.ll: error: cannot read the file')]);
  expect(tunedIn(read(FILE))).toEqual({ 'a.ll': ['f', 'h'], 'other/a.ll': ['g'] });
  expect(mirpipe(`compile other/a.ll --tuning ${FILE}`).stderr).toContain('replayed for 1 function\n');

  const before = read(FILE);
  mirpipe('tune a.ll --trials 1 -j 1 --seed 5');
  expect(read(FILE)).toBe(before);
  expect(mirpipe('tune a.ll --objective cost')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('was tuned for size with --passes machine-sink, not for cost'),
  });

  write('a.ll', toyModule('a.c', { f: 6, g: 4, h: 5 }));
  expect(mirpipe(`compile a.ll --tuning ${FILE}`).stderr).toContain('ignored for 1 function changed since');
  mirpipe('tune a.ll --trials 1 -j 1');
  expect(tunedIn(read(FILE))).toEqual({ 'a.ll': ['h'], 'other/a.ll': ['g'] });
});

test("cost can be the objective, starting from a plugin's verdicts", () => {
  const { mirpipe } = toyProject({ 'never.ts': pluginSource('false') });
  const report = JSON.parse(
    mirpipe('tune a.ll --objective cost --plugin never.ts --trials 12 --json').stdout,
  );
  expect(report).toMatchObject({ objective: 'cost', before: 16.5, after: 15 });
});

test("a command's number can be the objective, and names stay text", () => {
  const odd = "it's $(touch made) `touch made`;.ll";
  const { mirpipe, at } = toyProject({ 'count.js': COUNTER, [odd]: toyModule('b.c', { k: 2 }) });
  const { stdout } = mirpipe(
    'tune --trials 30 -j 2 --json --command',
    `'${process.execPath}' count.js`,
    'a.ll',
    odd,
  );
  expect(JSON.parse(stdout)).toMatchObject({ objective: 'command', before: 4, after: 0 });
  expect(existsSync(at('made'))).toBe(false);
});

test('a number that is low only once is no gain', () => {
  const { mirpipe, read } = toyProject();
  const lucky = 'echo "$1" >> runs; if [ $(wc -l < runs) = 2 ]; then echo 1; else echo 5; fi';
  const report = JSON.parse(mirpipe('tune a.ll --trials 5 -j 1 --json --command', lucky).stdout);
  expect([report.after, tunedIn(read(FILE))]).toEqual([5, { 'a.ll': [] }]);
  expect(read('runs').split('\n').length).toBeGreaterThan(4);
});

test('a program can call tune, follow its progress and stop it', () => {
  const script = `const controller = new AbortController();
require(${JSON.stringify(ROOT)}).tune({
  input: 'a.ll', passes: ['machine-sink'], llc: 'bin/llc', seconds: 3600, signal: controller.signal,
  onProgress: ({ before, after }) => after < before && controller.abort(),
}).then((report) => console.log(JSON.stringify(report)));`;
  const { stdout, stderr } = spawnSync(process.execPath, ['-e', script], toyProject().options);
  const { endedBy, before, after } = JSON.parse(stdout);
  expect([endedBy, after < before, stderr]).toEqual(['signal', true, '']);
});

test.each([
  ['echo oops >&2; false', /the command .* failed with status 1:\noops/],
  ['echo fast; true', /must end its output with a line that starts with a number; its last line is "fast"/],
])('a command that gives no number is an error: %s', (command, message) => {
  const { mirpipe, at, leftovers } = toyProject();
  expect(mirpipe('tune a.ll -j 1 --command', command)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(message),
  });
  expect([existsSync(at(FILE)), leftovers()]).toEqual([false, []]);
});

test('Ctrl-C keeps the best so far', async () => {
  // Once there has been a gain and another trial, the command hangs until the test has sent its signal.
  const script = `number=$('${process.execPath}' count.js "$@" | tail -1); echo "$number" >> numbers
if [ "$(grep -vc '^3' numbers)" -gt 2 ] && mkdir hanging; then sleep 50; fi; echo "$number"`;
  const { options, at, read, leftovers } = toyProject({ 'count.js': COUNTER });
  const child = spawn(
    process.execPath,
    [CLI, 'tune', 'a.ll', '--time', '1h', '-j', '2', '--command', script],
    options,
  );
  const exit = once(child, 'exit');
  await eventually(() => expect(existsSync(at('hanging'))).toBe(true));
  child.kill('SIGINT');
  expect([(await exit)[0], leftovers()]).toEqual([130, []]);
  expect(tunedIn(read(FILE))['a.ll'].length).toBeGreaterThan(0);
});

test('a pass that the program depends on is left alone', () => {
  const hardening = `import { definePass, definePlugin, yesOrNo } from 'mirpipe';
const pass = definePass({
  name: 'harden', description: '', stages: { ssa: 'machine-sink' }, changes: 'behaviour', decisions: { guard: yesOrNo('') },
  run(fn, context) { if (context.decide('guard', true, {})) fn.entry.insert(fn.createInstr('LFENCE', []), fn.entry.first); },
});
export default definePlugin({ name: 'harden', apply: (pipeline) => pipeline.addPass(pass) });`;
  const { mirpipe } = toyProject({ 'harden.ts': hardening });
  const { stdout } = mirpipe('tune a.ll --plugin harden.ts --passes harden --objective cost --json');
  expect(JSON.parse(stdout)).toMatchObject({ before: 19.5, after: 19.5, trials: 0, endedBy: 'exhaustion' });
});

test.each([
  ['tune a.ll --time soon', {}, /Expected a time/],
  ['tune a.ll --objective command', {}, /needs --command/],
  ['tune a.ll --objective size --command true', {}, /not both/],
  ['tune a.ll --export ./a.ll', {}, /'.\/a.ll' is named for two purposes/],
  ['tune -', {}, /standard input cannot be tuned/],
  ['tune a.ll --llc nowhere', {}, /cannot find llc/],
  ['tune a.ll', { [FILE]: 'notes' }, /mirpipe.tuning.json:1:1: error: the tuning file is not JSON/],
])('%s is wrong usage', (line, files, message) => {
  expect(toyProject(files).mirpipe(line)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(message),
  });
});

test("a preset's optional pass takes the place of llc's pass, but only for the files that were tuned", () => {
  const bare = `import { definePass, definePlugin } from 'mirpipe';
const idle = definePass({ name: 'idle', description: '', stages: { ssa: 'machine-sink' }, run() {} });
export default definePlugin({ name: 'bare', isStateless: true, apply(pipeline) {
  pipeline.addPass(idle);
  pipeline.addPreset({ name: 'bare', description: '', passes: { ssa: ['idle'] }, spares: { ssa: ['machine-sink'] } });
} });`;
  const { mirpipe, read } = toyProject({
    'bare.ts': bare,
    'a.ll': toyModule('a.c', { f: 3, g: 4 }),
    'b.ll': toyModule('b.c', { f: 3 }),
  });
  // The toy llc never sinks. With the optional pass, g gains by itself, and f would lose but for its entry.
  const report = JSON.parse(
    mirpipe('tune a.ll --plugin bare.ts --preset bare --trials 9 -j 1 --json').stdout,
  );
  expect(report).toMatchObject({ before: 40, after: 36 });
  for (const input of ['a.ll', 'b.ll'])
    mirpipe(`compile ${input} --plugin bare.ts --preset bare --tuning ${FILE}`);
  expect([sunk(read('a.o')), sunk(read('b.o'))]).toEqual([[false, true], [false]]);
});
