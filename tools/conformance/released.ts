// Checks that what users wrote or stored with the first release still works: its examples and its tuning file.

import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { quoteForShell } from '../../src/support/shell';
import type { Tuning } from '../../src/tuning-file/format';
import { codeSize } from './compile';
import { type Project, runCases } from './project';
import { ROOT } from './shell';

const RELEASE = 'e98b74c';
const TUNING = path.resolve(ROOT, '../shared/released/tuning-v1/mirpipe.tuning.json');
/** The bytes of code that the release made with that file. */
const RELEASED_SIZE = 12_563;

function tryExamples(project: Project): string {
  project.sh(`git -C "$ROOT" archive ${RELEASE} examples | tar -x; ln -s "$ROOT"/dist dist`);
  for (const name of ['heuristic', 'custom-pass', 'custom-reporter'])
    project.sh(`cd examples/${name}; mirpipe run`);
  project.sh('cd examples/ninja; ninja');
  assert.equal(project.sh('examples/ninja/build/demo'), '85 -1 43\n');
  project.sh('cd examples/compile; make; build/words');

  // Their own tests, against the built package.
  const config = {
    transform: { '\\.ts$': require.resolve('mirpipe/jest') },
    moduleNameMapper: {
      '^mirpipe$': require.resolve('mirpipe'),
      '^mirpipe/testing$': require.resolve('mirpipe/testing'),
    },
    modulePathIgnorePatterns: ['<rootDir>/dist'],
  };
  project.write('jest.config.json', JSON.stringify(config));
  project.sh('"$ROOT"/node_modules/.bin/jest -i --json --outputFile results.json');
  return `they run, and ${JSON.parse(project.read('results.json')).numPassedTests} tests pass`;
}

async function tryTuning(project: Project): Promise<string> {
  if (!existsSync(TUNING)) return `not checked, as there is no ${TUNING}`;
  project.write('other.c', 'int twice(int x) { return x + x; }\n');
  project.sh(`git -C "$ROOT" show ${RELEASE}:tools/conformance/programs/libraries/stb-text.c >stb-text.c
    clang-22 --target=x86_64-linux-gnu -Os -w -fno-pic -S -emit-llvm stb-text.c other.c
    mirpipe compile stb-text.ll --tuning ${quoteForShell(TUNING)}`);
  const size = await codeSize(project.at('stb-text.o'));
  assert.ok(size <= RELEASED_SIZE, `it makes ${size} bytes of code, and the release made ${RELEASED_SIZE}`);

  const modulesIn = () => (JSON.parse(project.read('mirpipe.tuning.json')) as Tuning).modules;
  project.write('mirpipe.tuning.json', readFileSync(TUNING, 'utf8'));
  const before = modulesIn();
  project.sh('mirpipe tune other.ll --trials 1');
  const [added, ...kept] = modulesIn();
  assert.equal(added.input, 'other.ll');
  assert.deepEqual(kept, before, 'tune has changed the entries that it added to');
  return `${size} bytes of code, and tune keeps its entries`;
}

runCases({ 'the released examples': tryExamples, 'the released tuning file': tryTuning });
