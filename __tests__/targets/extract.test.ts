// LLVM is played by scripts here. tools/conformance/extracted.ts uses the real one.

import { chmodSync, existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { readTables } from 'mirpipe';
import { project, ROOT } from '../support/cli';
import { blocksOf, mirFile } from '../support/mir';

const tablesOf = (name) => path.join(ROOT, 'plugins/targets', name, 'tables.json');

/** A project whose "compiler" makes a generator that runs `script` and notes its arguments. */
function withLlvm(script, files = {}) {
  const scripts = {
    'llvm-config': 'test "$1" = --version && echo 21.0.0git; exit 0',
    cxx: 'for last; do :; done; cp generator "$last"',
    generator: `echo "$@" > arguments; ${script}`,
  };
  const made = project(files);
  for (const [name, text] of Object.entries(scripts)) {
    made.write(name, `#!/bin/sh\n${text}\n`);
    chmodSync(path.join(made.folder, name), 0o755);
  }
  const extract = (...args) =>
    made.mirpipe(['target', 'extract', '--llvm-config', './llvm-config', '--cxx', './cxx', ...args]);
  return { ...made, extract };
}

const SINKABLE = mirFile(`
  bb.0:
    successors: %bb.1, %bb.2
    liveins: $x10
    %0:gpr = COPY $x10
    %1:gpr = MUL %0, %0
    %2:gpr = DIV %0, %0
    BEQ %0, $x0, %bb.2
  bb.1:
    successors: %bb.2
    SD %1, $x2, 0
  bb.2:
    %3:gpr = PHI %2, %bb.0, %0, %bb.1
    $x10 = COPY %3
    PseudoRET implicit $x10
`);

function sinkWith(made, plugin, mtriple, text = SINKABLE) {
  made.write('mirpipe.config.json', JSON.stringify({ plugins: [plugin], mtriple, passes: ['machine-sink'] }));
  return made.mirpipe(['run', '-', '-o', '-'], text);
}

test("a fork of a built-in target gets that target's modes and rules, with its own opcodes", () => {
  const made = withLlvm(`sed 's/^"oDIV":/"oDIT":/' '${tablesOf('riscv')}'`);
  expect(made.extract('riscv64-linux-gnu').stderr).toContain("plugins: ['./targets/riscv-llvm21/index.ts']");
  expect(made.read('arguments')).toMatch(/^riscv64:\S+ riscv32:\S+$/m);
  const { stdout } = sinkWith(
    made,
    './targets/riscv-llvm21/index.ts',
    'riscv64',
    SINKABLE.replace('DIV', 'DIT'),
  );
  expect(blocksOf(stdout)[3][0]).toBe('%2:gpr = DIT %0, %0');
});

test('a new back end sinks, but does not split edges', () => {
  const made = withLlvm(`sed 's/"name":"riscv64"/"name":"toy"/' '${tablesOf('riscv')}'`);
  expect(made.extract('toy-elf', '--mcpu', 'big', '-o', 'toy').status).toBe(0);
  expect(made.read('arguments')).toBe('toy:toy-elf:big:\n');
  const blocks = blocksOf(sinkWith(made, './toy/index.ts', 'toy-elf').stdout);
  expect(Object.keys(blocks)).toEqual(['0', '1', '2']);
  expect(blocks[1][0]).toBe('%1:gpr = MUL %0, %0');
});

test("extracting again keeps the user's rules", () => {
  const made = withLlvm('echo new', { 'toy/index.ts': 'mine', 'toy/tables.json': 'old' });
  expect(made.extract('toy', '-o', 'toy').stderr).toContain('kept');
  expect([made.read('toy/index.ts'), made.read('toy/tables.json')]).toEqual(['mine', 'new\n']);
});

test.each([
  [['toy'], 'echo no back end >&2; exit 1', 1, 'no back end'],
  [
    ['toy', '--mcpu', 'x'],
    'echo "x is not a recognized processor (ignoring processor)" >&2',
    2,
    'not a recognized processor\n',
  ],
  [['toy', '--llvm-config', './absent'], '', 1, "cannot run './absent'"],
  [['toy', '--llvm-config', 'true'], '', 2, 'is not llvm-config'],
  [['toy', '--cxx', 'false'], '', 1, 'headers and libraries'],
  [["to'y"], '', 2, 'is not a triple'],
  [['toy', '--name', "a'b"], '', 2, 'cannot name a target'],
  [['toy', '--name', 'x86'], '', 2, 'is a built-in target'],
  [['x86_64', 'aarch64'], '', 2, 'different back ends'],
  [['x86_64', '--mcpu', 'znver3'], '', 2, '--no-base'],
])('%j fails and writes nothing', (args, script, status, message) => {
  const made = withLlvm(script);
  const result = made.extract(...args);
  expect([result.status, result.stderr]).toEqual([status, expect.stringContaining(message)]);
  expect(existsSync(path.join(made.folder, 'targets'))).toBe(false);
});

describe('tables', () => {
  const text = readFileSync(tablesOf('hexagon'), 'latin1');
  const read = (content) => readTables(path.join(project({ 'tables.json': content }).folder, 'tables.json'));

  test.each(['\n', '\r\n'])('search finds every member, with lines that end in %j', (ending) => {
    const { Summary, ...members } = JSON.parse(text);
    const tables = read(text.replaceAll('\n', ending));
    expect(tables).toMatchObject(Summary);
    expect(Object.keys(members).map((key) => tables.find(key[0], key.slice(1)))).toEqual(
      Object.values(members),
    );
    expect(['', 'A2_ad', 'zzz'].map((name) => tables.find('o', name))).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });

  test.each([
    ['empty', ''],
    ['cut off', text.slice(0, text.length / 2)],
    ['reformatted', JSON.stringify(JSON.parse(text), null, 2)],
  ])('a file that is %s is refused', (_, content) => {
    expect(() => read(content)).toThrow('generate the tables again');
  });
});

test("LLVM 19's zero vectors are written as it can read them", () => {
  const made = withLlvm(`sed 's/"llvm":"[0-9.]*"/"llvm":"19.1.7"/' '${tablesOf('x86')}'`);
  made.extract('x86_64', '-o', 'old');
  const text = mirFile('bb.0:\n  RET 0', {
    header: "constants:\n  - { id: 0, value: '<2 x i64> zeroinitializer' }",
  });
  expect(sinkWith(made, './old/index.ts', 'x86_64', text).stdout).toContain(
    "'<2 x i64> <i64 zeroinitializer, i64 zeroinitializer>'",
  );
});
