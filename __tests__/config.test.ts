import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { CLI, project } from './support/cli';
import { pluginSource, sinkable, sunk } from './support/sinkable';

const F = sinkable('f');
const NEVER = pluginSource('false');
const NEVER_CJS = NEVER.replace(/^import .*/, "const { definePlugin } = require('mirpipe');").replace(
  'export default',
  'module.exports =',
);

function runWith(files, args = []) {
  return project({ 'in.mir': F, ...files }).mirpipe(['run', 'in.mir', '-o', '-', ...args]);
}

function expectPluginUsed({ stdout, stderr }) {
  expect(stderr).not.toContain('error');
  expect(sunk(stdout)).toEqual([false]);
}

test.each([
  [
    'mirpipe.config.ts',
    "import { defineConfig } from 'mirpipe'; import p from './never.js'; export default defineConfig({ plugins: [p] });",
  ],
  [
    'mirpipe.config.mjs',
    "const { default: p } = await import('./never.ts'); export default { plugins: [p] };",
  ],
  ['mirpipe.config.cjs', "module.exports = { plugins: [require('./never.ts').default] };"],
  ['mirpipe.config.json', '\uFEFF{\r\n"plugins": ["./never.ts"]\r\n}'],
  ['mirpipe.config.yaml', '\uFEFFplugins: \r\n  - never.ts \r\n'],
  ['package.json', '{ "mirpipe": { "plugins": ["./never"] } }'],
])('%s is found, and loads a TypeScript plugin', (name, text) => {
  expectPluginUsed(runWith({ [name]: text, 'never.ts': NEVER }));
});

test.each([
  ['an ES module', { type: 'module', exports: { import: './main.js' } }, NEVER],
  ['CommonJS', { main: 'main.js' }, NEVER_CJS],
])('a package in %s gets the running mirpipe, and its own libraries', (_, manifest, source) => {
  const result = runWith({
    'mirpipe.config.json': '{ "plugins": ["@acme/never"] }',
    'node_modules/@acme/never/package.json': JSON.stringify({
      ...manifest,
      peerDependencies: { mirpipe: '*' },
    }),
    'node_modules/@acme/never/main.js': source.replace('false', "require('no').answer"),
    'node_modules/no/package.json': '{}',
    'node_modules/no/index.js': 'exports.answer = false;',
    'node_modules/mirpipe/index.js': "throw new Error('another copy');",
  });
  expectPluginUsed(result);
});

test('a plugin can import a library that is an ES module', () => {
  const result = runWith(
    {
      'never.ts': pluginSource('no || also', { top: "import no, { also } from 'no';" }),
      'node_modules/no/package.json': '{ "type": "module", "exports": "./no.js" }',
      'node_modules/no/no.js': 'export default false; export const also = false;',
    },
    ['--plugin', './never.ts'],
  );
  expectPluginUsed(result);
});

test('paths are relative to the configuration, which is found from a folder below it', () => {
  const { folder, read } = project({
    'package.json': '{}',
    'mirpipe.config.yaml': 'input: mir\noutDir: out\nplugins: [./never.ts]',
    'never.ts': NEVER,
    'mir/a.mir': F,
    'deep/down/.keep': '',
  });
  const { stderr } = spawnSync(process.execPath, [CLI, 'run'], { cwd: path.join(folder, 'deep/down') });
  expect(String(stderr)).not.toContain('error');
  expect(sunk(read('out/a.mir'))).toEqual([false]);
});

test("the name of the configuration's folder is never taken for a glob", () => {
  const { mirpipe, read } = project({
    'copy [2] (old)/mirpipe.config.json': '{ "input": ["mir/*.mir", "!mir/no*"], "outDir": "out" }',
    'copy [2] (old)/mir/a.mir': F,
    'copy [2] (old)/mir/no.mir': '?',
  });
  expect(mirpipe(['run', '--config', 'copy [2] (old)/mirpipe.config.json']).stderr).not.toContain('error');
  expect(sunk(read('copy [2] (old)/out/a.mir'))).toEqual([true]);
});

test('flags override the configuration', () => {
  const files = { 'mirpipe.config.yaml': 'passes: []\noutDir: out' };
  expect(sunk(runWith(files).stdout)).toEqual([false]);
  expect(sunk(runWith(files, ['--preset', 'llvm']).stdout)).toEqual([true]);
  expect(sunk(runWith(files, ['--no-config']).stdout)).toEqual([true]);
});

test.each([
  ['{ "outdir": "x" }', "mirpipe.config.json: unknown key 'outdir'; did you mean 'outDir'?"],
  ['{ "passes": "machine-sink" }', "'passes' must be array"],
  ['{ "plugins": [{ "name": "x", "apply": 1 }] }', "'plugins.0.apply' must be a function"],
  ['{ "presets": ["lvm"] }', "unknown preset 'lvm'; did you mean 'llvm'?"],
  ['{ "options": { "machine-snk": {} } }', "unknown key 'options.machine-snk'; did you mean 'machine-sink'?"],
  [
    '{ "options": { "machine-sink": { "splitEdges": 1 } } }',
    "'options.machine-sink.splitEdges' must be boolean",
  ],
  ['{ "input": }', 'mirpipe.config.json'],
])('%s is refused', (text, message) => {
  const { status, stderr } = runWith({ 'mirpipe.config.json': text });
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test.each([
  ['\nconst é = ;', /^plugin.ts:2:11: error: Unexpected token\nconst é = ;\n {10}\^\n$/],
  ["\n\nthrow new Error('boom');", /^error: cannot load plugin.ts: boom\n {4}at plugin.ts:3\n$/],
  ["import './absent';", /^error: cannot find '.\/absent', which plugin.ts asks for\n$/],
  ['export const plugin = 1;', /^error: plugin.ts is not a plugin/],
  [NEVER.replace("'sink'", "'snik'"), /in plugin 'local': .* no decision 'snik'; did you mean 'sink'\?/],
  [NEVER.replace('machine-sink', 'machine-snk'), /in plugin 'local': unknown pass .* 'machine-sink'\?/],
  [
    NEVER.replace('pipeline.decision', 'pipeline.decide'),
    /plugin 'local' failed in apply: .*\n {4}at plugin.ts:6/,
  ],
])('a faulty plugin is explained: %#', (source, message) => {
  const { status, stderr } = runWith({ 'plugin.ts': source }, ['--plugin', './plugin.ts']);
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
});
