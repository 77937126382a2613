import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { CLI, project, ROOT } from './support/cli';
import { sinkable } from './support/sinkable';

const RUN = ['run', 'a.mir', '--passes', 'none', '-o', 'out.mir'];
const NEVER = 'new Promise(() => {})';
const plugin = (body) => `export default { name: 'p', isStateless: true, apply(p) { ${body} } };`;
const setUp = (files) => project({ 'a.mir': sinkable('f'), ...files });

describe('a promise that never settles', () => {
  test.each([
    [plugin(`p.hooks.beforeRun.tapPromise('p', () => ${NEVER})`), [], "'p' failed in hook 'beforeRun'"],
    [
      plugin(`p.hooks.afterRun.tapPromise('p', () => ${NEVER})`),
      ['--jobs', '2'],
      "'p' failed in hook 'afterRun'",
    ],
    [plugin("p.hooks.beforeRun.tapAsync('p', () => {})"), [], "'p' failed in hook 'beforeRun'"],
    [
      plugin(`p.addReporter({ name: 'r', description: '', report: () => ${NEVER} })`),
      ['--reporter', 'r'],
      "reporter 'r'",
    ],
    [`await ${NEVER}; ${plugin('')}`, [], 'cannot load p.mjs'],
  ])('fails the run: %s', (source, flags, message) => {
    const { status, stderr } = setUp({ 'p.mjs': source }).mirpipe([...RUN, '--plugin', 'p.mjs', ...flags]);
    expect(status).toBeGreaterThan(0);
    expect(stderr).toMatch(new RegExp(`${message}.*never settles`));
  });

  test('rejects a call of the API', () => {
    const { folder } = setUp({ 'p.mjs': plugin(`p.hooks.beforeRun.tapPromise('p', () => ${NEVER})`) });
    const script =
      "require(process.argv[1]).run({ input: 'a.mir', plugins: ['./p.mjs'] }).catch((e) => console.log(e.message))";
    const { stdout } = spawnSync(process.execPath, ['-e', script, ROOT], { cwd: folder, encoding: 'utf8' });
    expect(stdout).toContain('never settles');
  });
});

describe('top-level await', () => {
  const CONFIG = `const [a, b] = await Promise.all([import('./a.mjs'), import('./b.mjs')]);
    console.log(a.get(), b.get()); export default {};`;

  test('ends before any importer goes on', () => {
    const user = "import { t } from './t.mjs'; const v = t; export const get = () => v;";
    const slow = 'export const t = await new Promise((done) => setTimeout(done, 20, 7));';
    const { mirpipe } = setUp({ 'mirpipe.config.ts': CONFIG, 'a.mjs': user, 'b.mjs': user, 't.mjs': slow });
    expect(mirpipe(RUN).stdout).toBe('7 7\n');
  });

  test('does not deadlock a cycle that is entered at both ends', () => {
    const end = (other, v) =>
      `import * as other from './${other}.mjs'; export const v = await ${v}; export const get = () => other.v;`;
    const { mirpipe } = setUp({ 'mirpipe.config.ts': CONFIG, 'a.mjs': end('b', 1), 'b.mjs': end('a', 2) });
    expect(mirpipe(RUN).stdout).toBe('2 1\n');
  });
});

test('transpiled code is cached in a private folder, and not used once others can write there', () => {
  const { folder, write, read } = setUp({ 'mirpipe.config.ts': 'export default {};' });
  const at = (name) => path.join(folder, name);
  mkdirSync(at('tmp'));
  const env = { ...process.env, XDG_CACHE_HOME: at('cache'), TMPDIR: at('tmp') };
  const run = () => spawnSync(process.execPath, [CLI, ...RUN], { cwd: folder, encoding: 'utf8', env });
  run();
  expect([readdirSync(at('tmp')), statSync(at('cache/mirpipe')).mode & 0o777]).toEqual([[], 0o700]);
  const cached = `cache/mirpipe/scripts/${readdirSync(at('cache/mirpipe/scripts'))[0]}`;
  write(cached, `console.log('cached');${read(cached)}`);
  expect(run().stdout).toBe('cached\n');
  for (const name of ['cache', 'cache/mirpipe', 'cache/mirpipe/scripts']) {
    chmodSync(at(name), 0o777);
    expect(run()).toMatchObject({ status: 0, stdout: '' });
    chmodSync(at(name), 0o700);
  }
});

test('stored bytecode holds no path of the build, and gives way to an edit of the same length', () => {
  expect(
    readFileSync(path.join(ROOT, 'dist/chunks/core.js.bytecode')).includes(path.join(ROOT, 'dist')),
  ).toBe(false);
  const { folder, read, write } = project();
  cpSync(path.join(ROOT, 'dist'), folder, { recursive: true, filter: (file) => !file.endsWith('types') });
  write('chunks/main.js', read('chunks/main.js').replace('run passes on', 'RUN PASSES ON'));
  expect(String(spawnSync(process.execPath, [path.join(folder, 'cli.js'), '--help']).stdout)).toContain(
    'RUN PASSES ON',
  );
});

test('the build requires no package that is only an ES module, which Node 22.11 would refuse', () => {
  const chunks = path.join(ROOT, 'dist/chunks');
  const code = readdirSync(chunks)
    .filter((name) => name.endsWith('.js'))
    .map((name) => readFileSync(path.join(chunks, name)))
    .join();
  const names = Object.keys(require('../package.json').dependencies).filter((name) =>
    code.includes(`require("${name}")`),
  );
  const flags = process.features.require_module ? ['--no-experimental-require-module'] : [];
  const script = `${JSON.stringify(names)}.forEach(require)`;
  expect(names).toContain('listr2');
  expect(spawnSync(process.execPath, [...flags, '-e', script], { cwd: ROOT }).status).toBe(0);
});
