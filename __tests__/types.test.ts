import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { project, ROOT } from './support/cli';

const MISTAKES = [
  "pipeline.decision('machine-snk', 'sink');",
  "pipeline.decision('machine-sink', 'snik');",
  "pipeline.decision('remove-unused', 'sink');",
  "pipeline.decision('machine-sink', 'sink').tap('x', () => 1);",
  "pipeline.decision('machine-sink', 'sink').tap('x', (_, { instrr }) => instrr);",
  "pipeline.decision('machine-sink', 'sink').tap('x', (_, { instr, frequencyOf }) => frequencyOf(instr) > 1);",
  "pipeline.hooks.afterPas.tap('x', () => {});",
  "pipeline.addPass(pipeline.passes.get('x'), { before: 'machine-snk' });",
  "defineConfig({ passes: ['machine-snk'] });",
  "defineConfig({ outdir: 'x' });",
  "defineConfig({ options: { 'machine-sink': { splitEdge: true } } });",
  "defineConfig({ options: { 'remove-unused': { loads: 1 } } });",
  "rule('%r = SHL64ri %x, #amount', ({ amont }) => amont && mir``);",
  "rule('%r = SHL64ri %x, #amount', ({ x }) => x > 1 && mir``);",
  "runPasses('', { passes: ['machine-snk'] });",
];

test('against the built declarations, the examples and what init writes compile, and each mistake does not', () => {
  const preamble = [
    "import { defineConfig, mir, rule, type Pipeline } from 'mirpipe';",
    "import { runPasses } from 'mirpipe/testing';",
    'declare const pipeline: Pipeline;',
  ];
  const { folder, mirpipe } = project({ 'mistakes.ts': [...preamble, ...MISTAKES].join('\n') });
  const installed = path.join(folder, 'node_modules');
  mkdirSync(installed);
  for (const part of ['package.json', 'dist/types'])
    cpSync(path.join(ROOT, part), path.join(installed, 'mirpipe', part), { recursive: true });
  for (const library of ['tapable', '@jest', '@types'])
    symlinkSync(path.join(ROOT, 'node_modules', library), path.join(installed, library));
  cpSync(path.join(ROOT, 'examples'), path.join(folder, 'examples'), { recursive: true });
  mirpipe(['init', '--plugin', 'mine']);

  const { stdout } = spawnSync(path.join(ROOT, 'node_modules/.bin/tsc'), { cwd: folder, encoding: 'utf8' });
  const faulty = new Set(stdout.match(/^\S+\(\d+/gm));
  expect([...faulty]).toEqual(MISTAKES.map((_, index) => `mistakes.ts(${preamble.length + index + 1}`));
});
