// Checks that what users wrote or stored with the first release still works: its examples and its tuning file.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Tuning } from '../../src/tuning-file/format';
import { fail } from './command-line';
import { codeSize } from './compile';
import { MIRPIPE, ROOT, withTemporaryFolder } from './shell';

const RELEASE = 'e98b74c';
const TUNING = path.resolve(ROOT, '../shared/released/tuning-v1/mirpipe.tuning.json');
/** The bytes of code that the release made with that file. */
const RELEASED_SIZE = 12_563;

function runIn(cwd: string, ...[program, ...words]: string[]): string {
  return execFileSync(program, words, { cwd, encoding: 'utf8', stdio: 'pipe' });
}

function mirpipeIn(cwd: string, ...words: string[]): string {
  return runIn(cwd, process.execPath, MIRPIPE, ...words);
}

async function tryExamples(folder: string): Promise<string> {
  runIn(ROOT, 'git', 'archive', '--output', path.join(folder, 'examples.tar'), RELEASE, 'examples');
  runIn(folder, 'tar', '-xf', 'examples.tar');
  symlinkSync(path.join(ROOT, 'dist'), path.join(folder, 'dist'));
  const example = (name: string) => path.join(folder, 'examples', name);
  for (const name of ['heuristic', 'custom-pass', 'custom-reporter']) mirpipeIn(example(name), 'run');
  runIn(example('ninja'), 'ninja');
  assert.equal(runIn(example('ninja'), 'build/demo'), '85 -1 43\n');
  runIn(example('compile'), 'make');
  runIn(example('compile'), 'build/words');

  // Their own tests, against the built package.
  const config = {
    rootDir: folder,
    transform: { '\\.ts$': require.resolve('mirpipe/jest') },
    moduleNameMapper: {
      '^mirpipe$': require.resolve('mirpipe'),
      '^mirpipe/testing$': require.resolve('mirpipe/testing'),
    },
    modulePathIgnorePatterns: ['<rootDir>/dist'],
  };
  const results = runIn(
    ROOT,
    'npx',
    '--no',
    '--',
    'jest',
    '-i',
    '--json',
    '--config',
    JSON.stringify(config),
  );
  return `they run, and ${JSON.parse(results).numPassedTests} tests pass`;
}

async function tryTuning(folder: string): Promise<string> {
  if (!existsSync(TUNING)) return `not checked, as there is no ${TUNING}`;
  const source = runIn(ROOT, 'git', 'show', `${RELEASE}:tools/conformance/programs/libraries/stb-text.c`);
  writeFileSync(path.join(folder, 'stb-text.c'), source);
  writeFileSync(path.join(folder, 'other.c'), 'int twice(int x) { return x + x; }\n');
  const flags = ['--target=x86_64-linux-gnu', '-Os', '-w', '-fno-pic', '-S', '-emit-llvm'];
  runIn(folder, 'clang-22', ...flags, 'stb-text.c', 'other.c');
  mirpipeIn(folder, 'compile', 'stb-text.ll', '--tuning', TUNING);
  const size = await codeSize(path.join(folder, 'stb-text.o'));
  assert.ok(size <= RELEASED_SIZE, `it makes ${size} bytes of code, and the release made ${RELEASED_SIZE}`);

  const copy = path.join(folder, 'mirpipe.tuning.json');
  copyFileSync(TUNING, copy);
  mirpipeIn(folder, 'tune', 'other.ll', '--trials', '1');
  const [before, after] = [TUNING, copy].map(
    (file) => (JSON.parse(readFileSync(file, 'utf8')) as Tuning).modules,
  );
  assert.deepEqual(
    after.map(({ input }) => input),
    ['other.ll', 'stb-text.ll'],
  );
  assert.deepEqual(after.slice(1), before, 'tune has changed the entries that it added to');
  return `${size} bytes of code, and tune keeps its entries`;
}

async function main(): Promise<void> {
  for (const [subject, attempt] of Object.entries({ examples: tryExamples, 'tuning file': tryTuning })) {
    await withTemporaryFolder(attempt).then(
      (outcome) => console.log(`the released ${subject}: ${outcome}`),
      (error) => fail(`the released ${subject}`, error),
    );
  }
}

main();
