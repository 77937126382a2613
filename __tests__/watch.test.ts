import { appendFileSync, existsSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { project } from './support/cli';
import { pluginSource, sinkable, sunk } from './support/sinkable';
import { eventually, startWatch } from './support/watch';

const TWO = sinkable('f') + sinkable('g');
const ONE_FILE = ['in.mir', '-o', 'out.mir', '--passes', 'machine-sink'];

function withIr({ attributes = 'nounwind', global = 1 } = {}) {
  return `--- |
  @counter = global i32 ${global}
  define void @f() #0 {
    ret void
  }
  define void @g() #1 {
    ret void
  }
  attributes #0 = { nounwind }
  attributes #1 = { ${attributes} }
...
${TWO}`;
}

function setUp(files) {
  const made = project(files);
  const at = (name) => path.join(made.folder, name);
  return {
    ...made,
    at,
    expectFreshBytes: () =>
      expect(made.read('out.mir')).toBe(made.mirpipe(['run', ...ONE_FILE, '-o', '-']).stdout),
    becomes: (expected, file = 'out.mir') =>
      eventually(() => expect(sunk(made.read(file))).toEqual(expected)),
  };
}

test('it redoes only the function that was edited, shows the difference, and ends on Ctrl-C', async () => {
  const { folder, write, expectFreshBytes } = setUp({ 'in.mir': TWO });
  const watch = await startWatch(folder, ONE_FILE);
  write('in.mir', sinkable('f') + sinkable('g', 5));
  const shown = await watch.until(/\+.*IMUL64rri32 %0, 5/);
  expect(shown).toContain('redid 1 of 2 functions');
  expect(shown).toMatch(
    /1 differs from the last result\n {2}g\n {2}@@ .* @@ bb.1\n.*\n {2}-.*IMUL64rri32 %0, 3/,
  );
  expectFreshBytes();

  write('in.mir', sinkable('h') + sinkable('g', 5));
  expect(await watch.until('f is gone')).toMatch(/redid 1 of 2 .*h is new/s);
  write('in.mir', (sinkable('h') + sinkable('g', 5)).replaceAll('\n', '\r\n'));
  await watch.until('redid 2 of 2');
  expectFreshBytes();
  expect(await watch.interrupt()).toBe(0);
});

test('an edit to the IR redoes the functions that looked at that part', async () => {
  const { folder, write, read, expectFreshBytes } = setUp({ 'in.mir': withIr() });
  const watch = await startWatch(folder, ONE_FILE);
  write('in.mir', withIr({ attributes: 'noinline optnone' }));
  await watch.until('redid 1 of 2');
  expect(sunk(read('out.mir'))).toEqual([true, false]);
  write('in.mir', withIr({ attributes: 'noinline optnone', global: 2 }));
  await watch.until('redid 0 of 2');
  expectFreshBytes();
});

test('a reference that an edit elsewhere breaks is an error, as in a fresh run', async () => {
  const text = withIr().replace('RET 0\n', '$rax = MOV64ri @counter\n    RET 0\n');
  const { folder, write, mirpipe } = setUp({ 'in.mir': text });
  const watch = await startWatch(folder, ONE_FILE);
  write('in.mir', text.replace('@counter =', '@other ='));
  const [error] = mirpipe(['run', ...ONE_FILE]).stderr.split('\n');
  expect(error).toMatch(/error: .*counter/);
  expect(await watch.until(/error: .*/)).toContain(error);
});

test('it follows new, renamed and deleted files, and never its own outputs', async () => {
  const { folder, write, at, becomes } = setUp({ 'a.mir': sinkable('a') });
  const watch = await startWatch(folder, ['**/*.mir', '--out-dir', 'out', '--reporter', 'none']);
  write('deep/er/b.mir', sinkable('b'));
  await becomes([true], 'out/deep/er/b.mir');
  renameSync(at('a.mir'), at('c.mir'));
  await becomes([true], 'out/c.mir');
  await eventually(() => expect(existsSync(at('out/a.mir'))).toBe(false));
  rmSync(at('deep'), { recursive: true });
  await watch.until(/b.mir is gone; removed .*\n/);
  expect(existsSync(at('out/deep/er/b.mir'))).toBe(false);
  write('out/stray.mir', sinkable('stray'));
  await sleep(300);
  expect(watch.unread).toBe('');
  expect(existsSync(at('out/out'))).toBe(false);
});

test('it outlives the removal of the folder that it watches', async () => {
  const { folder, write, read, at, becomes } = setUp({ 'mir/a.mir': sinkable('a') });
  const watch = await startWatch(folder, ['mir', '--out-dir', 'out']);
  rmSync(at('mir'), { recursive: true });
  await watch.until('a.mir is gone');
  write('mir/b.mir', sinkable('b'));
  await becomes([true], 'out/b.mir');
  write('mir/b.mir', sinkable('b', 8));
  await eventually(() => expect(read('out/b.mir')).toContain('%0, 8'));
});

test('an output that the pattern matches is no input', async () => {
  const { folder, write, read } = setUp({ 'in.mir': TWO });
  const watch = await startWatch(folder, ['*.mir', '-o', 'out.mir']);
  write('in.mir', sinkable('f', 7));
  await eventually(() => expect(read('out.mir')).toContain('%0, 7'));
  await sleep(300);
  expect(watch.unread.match(/redid|error/g)).toEqual(['redid']);
});

test('atomic saves and bursts end with the last version', async () => {
  const { folder, write, read, at } = setUp({ 'in.mir': TWO });
  await startWatch(folder, ONE_FILE);
  const shows = (factor) => eventually(() => expect(read('out.mir')).toContain(`%0, ${factor},`));
  for (const factor of [10, 11]) {
    write('.in.mir.tmp', sinkable('f', factor));
    renameSync(at('.in.mir.tmp'), at('in.mir'));
    await shows(factor);
  }
  // As vim saves.
  renameSync(at('in.mir'), at('in.mir~'));
  write('in.mir', sinkable('f', 12));
  await shows(12);
  for (let factor = 100; factor <= 140; factor++) {
    write('in.mir', sinkable('f', factor));
    await sleep(factor % 4);
  }
  await shows(140);
});

test('a file that is emptied and written bit by bit never replaces the last good output', async () => {
  const { folder, write, read, at, expectFreshBytes } = setUp({ 'in.mir': withIr() });
  const watch = await startWatch(folder, ONE_FILE);
  const good = read('out.mir');
  const next = withIr({ global: 9 });
  write('in.mir', '');
  await watch.until('the file is empty; waiting');
  // The first two parts parse.
  const cuts = [0, next.indexOf('---\nname: f'), next.indexOf('---\nname: g'), next.length - 30];
  for (let part = 1; part < cuts.length; part++) {
    appendFileSync(at('in.mir'), next.slice(cuts[part - 1], cuts[part]));
    await sleep(100);
    expect(read('out.mir')).toBe(good);
  }
  appendFileSync(at('in.mir'), next.slice(cuts.at(-1)));
  await watch.until('redid 0 of 2');
  expectFreshBytes();
});

test('after an error it keeps the output and goes on', async () => {
  const { folder, write, read, at } = setUp({ 'in.mir': TWO });
  const watch = await startWatch(folder, ONE_FILE);
  const good = read('out.mir');
  write('in.mir', TWO.replace('TEST64rr', 'TEST64xx'));
  await watch.until(/in.mir:10:5: error: /);
  rmSync(at('in.mir'));
  await watch.until('cannot read the file');
  expect(read('out.mir')).toBe(good);
  write('in.mir', sinkable('f', 4) + sinkable('g'));
  await watch.until('redid 1 of 2');
});

test('it follows the configuration, plugins, and every kind of file that they import', async () => {
  const { folder, write, becomes, expectFreshBytes } = setUp({
    'in.mir': ['a', 'b', 'c', 'd', 'e'].map((name) => sinkable(name)).join(''),
    'plugin.ts': pluginSource('[a, b, c, d, e.name].includes(context.fn.name)', {
      fields: 'isStateless: true,',
      top: "import a from './a'; import b from './b.js'; import { c } from './lib/c.mjs'; import d from './d.cjs'; import e from './e.json';",
    }),
    'a.ts': "export default '' as string;",
    'b.js': "export default '';",
    'lib/c.mjs': "export { c } from './inner.mjs';",
    'lib/inner.mjs': "export const c = '';",
    'd.cjs': "module.exports = '';",
    'e.json': '{ "name": "" }',
  });
  await startWatch(folder, ONE_FILE);
  await becomes([true, true, true, true, true]);
  const expected = [false, false, false, false, false];
  write('mirpipe.config.ts', "import plugin from './plugin'; export default { plugins: [plugin] };");
  await becomes(expected);
  const edits = {
    'a.ts': "export default 'a' as string;",
    'b.js': "export default 'b';",
    'lib/inner.mjs': "export const c = 'c';",
    'd.cjs': "module.exports = 'd';",
    'e.json': '{ "name": "e" }',
  };
  for (const [index, [file, text]] of Object.entries(edits).entries()) {
    write(file, text);
    expected[index] = true;
    await becomes(expected);
  }
  expectFreshBytes();
});

test('it recovers from a broken plugin, and from an import that is missing', async () => {
  const { folder, write, read, becomes } = setUp({ 'in.mir': TWO, 'plugin.ts': pluginSource('false') });
  const watch = await startWatch(folder, [...ONE_FILE, '--plugin', 'plugin.ts']);
  write('plugin.ts', pluginSource('= ='));
  await watch.until(/plugin.ts:6:\d+: error: /);
  write('plugin.ts', pluginSource('context.no.such'));
  await watch.until(/in function 'f', plugin 'local' failed in decision 'sink'.*\n {4}at plugin.ts:6/);
  write('plugin.ts', pluginSource('answer', { top: "import answer from './later/answer';" }));
  await watch.until("cannot find './later/answer'");
  expect(sunk(read('out.mir'))).toEqual([false, false]);
  write('later/answer.ts', 'export default true;');
  await becomes([true, true]);
});

test('with a plugin that carries state, the bytes are still those of a fresh run', async () => {
  const { folder, write, becomes } = setUp({
    'in.mir': TWO,
    'plugin.ts': pluginSource('seen.add(context.fn.name).size === 1', { top: 'const seen = new Set();' }),
  });
  const watch = await startWatch(folder, [...ONE_FILE, '--plugin', 'plugin.ts']);
  write('in.mir', sinkable('f', 4) + sinkable('g'));
  await watch.until(/plugin 'local' carries state.*redid 2 of 2/s);
  await becomes([true, false]);
  write('in.mir', sinkable('e') + TWO);
  await watch.until('redid 3 of 3');
  await becomes([true, false, false]);
});

test('Ctrl-C stops a plugin that is stuck', async () => {
  const { folder, write, at } = setUp({ 'in.mir': TWO, 'plugin.ts': pluginSource('true') });
  const watch = await startWatch(folder, [...ONE_FILE, '--plugin', 'plugin.ts']);
  write('plugin.ts', pluginSource("{ require('fs').writeFileSync('stuck', ''); for (;;); }"));
  await eventually(() => expect(existsSync(at('stuck'))).toBe(true));
  expect(await watch.interrupt()).toBe(0);
});

test.each([
  [['-'], 'standard input cannot be watched'],
  [['in.mir', '-o', 'in.mir'], 'cannot be both watched and overwritten'],
  [['in.mir', '--passes', 'machine-snk'], "did you mean 'machine-sink'"],
])('watch %j is wrong usage', (args, message) => {
  const { status, stderr } = project({ 'in.mir': TWO }).mirpipe(['watch', ...args]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test('a rebuild writes again every output that has been deleted', async () => {
  const { folder, at, write, becomes } = setUp({ 'mir/a.mir': sinkable('f'), 'mir/b.mir': sinkable('g') });
  await startWatch(folder, ['mir', '--out-dir', 'out', '--passes', 'machine-sink']);
  rmSync(at('out'), { recursive: true });
  write('mir/a.mir', sinkable('f', 5));
  await becomes([true], 'out/b.mir');
});
