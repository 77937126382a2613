import { definePass, definePlugin, transform } from 'mirpipe';
import { project } from './support/cli';
import { startWatch } from './support/watch';

const sink = (text, config = {}) => transform(text, { passes: ['gvn-sink'], ...config }, 'in.ll');

const PROGRAM = `; a module
@g = global i32 0

define i32 @f(i1 %0, i32 %1) {
  br i1 %0, label %3, label %5

3:                                                ; preds = %2
  ; why
  %4 = add i32 %1, 1
  store i32 0, ptr @g
  br label %7

5:                                                ; preds = %2
  %6 = add i32 %1, 2 ; how
  store i32 0, ptr @g
  br label %7

7:                                                ; preds = %5, %3
  %8 = phi i32 [ %4, %3 ], [ %6, %5 ]
  %9 = mul   i32 %8, %1
  ret i32 %9
}
`;

const SUNK = `; a module
@g = global i32 0

define i32 @f(i1 %0, i32 %1) {
  br i1 %0, label %3, label %5

3:                                                ; preds = %2
  ; why
  br label %7

5:                                                ; preds = %2
  br label %7

7:                                                ; preds = %5, %3
  %.sink = phi i32 [ 2, %5 ], [ 1, %3 ]
  %sunk.6 = add i32 %1, %.sink ; how
  store i32 0, ptr @g
  %9 = mul   i32 %sunk.6, %1
  ret i32 %9
}
`;

test.each([
  ['as it is', (text) => text],
  ['with CRLF and a byte order mark', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['read lazily', (text) => `${text}; ${'é'.repeat(400_000)}\n`],
  ['read lazily with CRLF', (text) => `${text}; ${'é'.repeat(400_000)}\n`.replaceAll('\n', '\r\n')],
])('only the lines that must change do, in a file %s', async (_, save) => {
  expect((await sink(save(PROGRAM))).text === save(SUNK)).toBe(true);
});

test('layout does not matter, and counted numbers are written out once there are gaps', async () => {
  const { text } = await sink(`define i32 @f(i1, i32) { br i1 %0, label %3, label %5
    add i32 %1, 1 br label %7  add i32 %1,
    2 br label %7  phi i32 [%4,%3],[%6,%5] mul i32 %8, 2 ret i32 %9 }`);
  expect(text.replace(/\s+/g, ' ')).toBe(
    'define i32 @f(i1, i32) { br i1 %0, label %3, label %5 3: br label %7 5: br label %7 7: %.sink = phi i32 [ 2, %5 ], [ 1, %3 ] %sunk.6 = add i32 %1, %.sink %9 = mul i32 %sunk.6, 2 ret i32 %9 }',
  );
});

test.each([
  ['mul ', 'mull ', "20:8: error: expected an instruction, but found 'mull'"],
  ['i32 %8, %1', 'i32 %8 %1', "20:21: error: expected ',', but found '%1'"],
  ['i32 %8, %1', 'i32 %8, %n', "20:22: error: value '%n' is not defined"],
  ['i32 %8, %1', 'i32 %8, %0', "20:22: error: '%0' has type 'i1', not 'i32'"],
  ['label %5', 'label %55', "5:29: error: block '%55' is not defined"],
  ['%6 =', '%4 =', "14:3: error: '%4' is defined twice"],
  [', [ %6, %5 ]', '', "19:3: error: the PHI has no value for '%5'"],
  ['  ret i32 %9\n', '', "21:1: error: expected a terminator to end the block, but found '}'"],
  ['}\n', '', "21:13: error: expected '}' to end the function, but found the end of the file"],
  ['ptr @g', 'ptr @h', "10:20: error: '@h' is not defined"],
  ['\ndefine', '\ndefin', "4:1: error: expected a function, a global, a type or metadata, but found 'defin'"],
  ['i32 0\n', '[1 x i32 [i32 0]\n', "error: expected ']'"],
])('writing %j as %j is a located error', async (good, bad, message) => {
  const error = await sink(PROGRAM.replace(good, bad)).catch((thrown) => thrown);
  expect(error.format()).toContain(message);
});

test("hooks and a plugin's own pass see the functions of an IR file", async () => {
  const events = [];
  const count = definePass({
    name: 'count',
    description: 'Counts blocks',
    stages: {},
    run() {},
    ir: { run: (fn) => void events.push(fn.blocks.length) },
  });
  const plugin = definePlugin({
    name: 'observer',
    apply(pipeline) {
      pipeline.addPass(count);
      pipeline.hooks.beforeFunction.tap('observer', ({ fn }) => void events.push([fn.name, fn.isIr]));
      pipeline.hooks.afterPass.tap('observer', ({ pass, changed }) => void events.push([pass, changed]));
      pipeline
        .decision('gvn-sink', 'sink')
        .tap('observer', (_, { level, join }) => void events.push([level, `${join}`]));
    },
  });
  await sink(PROGRAM, { passes: ['gvn-sink', 'count'], plugins: [plugin] });
  expect(events).toEqual([['f', true], ['ir', '%7'], ['gvn-sink', true], 4, ['count', false]]);
});

test('a plugin that breaks a function fails the file', async () => {
  const plugin = definePlugin({
    name: 'careless',
    apply: ({ hooks }) => hooks.beforeFunction.tap('careless', ({ fn }) => fn.blocks[3].instrs[1].erase()),
  });
  await expect(sink(PROGRAM, { plugins: [plugin] })).rejects.toThrow("value '%9' is not defined");
});

test('the command line keeps IR as IR, in folders and pipes, and reports on it', () => {
  const { mirpipe, read } = project({ 'in.ll': PROGRAM });
  const reporters = ['diff', 'remarks', 'html'].flatMap((name) => ['--reporter', name]);
  const flags = ['--passes', 'gvn-sink', '--set', 'remarks.file=r.yaml', '--set', 'html.file=r.html'];
  const { status, stderr } = mirpipe(['run', 'in.ll', '--out-dir', 'out', ...flags, ...reporters]);
  expect([status, read('out/in.ll')]).toEqual([0, SUNK]);
  expect(stderr).toContain('+  %sunk.6 = add i32 %1, %.sink');
  expect(read('r.yaml')).toMatch(/'Merged'\nDebugLoc: +\{ File: 'in.ll', Line: 15,/);
  expect(read('r.html')).toContain('<html');
  expect(mirpipe(['run', '-', '--passes', 'gvn-sink'], PROGRAM).stdout).toBe(SUNK);
});

test('watch follows a file of IR, and outlives an error in it', async () => {
  const { folder, read, write } = project({ 'in.ll': PROGRAM });
  const watch = await startWatch(folder, ['in.ll', '-o', 'out.ll', '--passes', 'gvn-sink']);
  write('in.ll', PROGRAM.replace('mul ', 'mull '));
  await watch.until(/in\.ll:20:8: error/);
  expect(read('out.ll')).toBe(SUNK);
  write('in.ll', PROGRAM.replace('mul ', 'xor '));
  await watch.until(/\+ {2}%9 = xor/);
  expect(read('out.ll')).toBe(SUNK.replace('mul ', 'xor '));
}, 30_000);
