// Installs mirpipe in empty folders, from its tarball and from its git repository, and follows the
// docs' first steps in each. It needs the npm registry. The git install is of the last commit.

import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT, withTemporaryFolder } from './conformance/shell';

const INSTALL = ['npm', 'install', '--save-dev', '--no-audit', '--no-fund', '--prefer-offline'];

function runIn(cwd: string, [program, ...words]: string[]): string {
  console.log(`$ ${program} ${words.join(' ')}`);
  return execFileSync(program, words, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }).trim();
}

function checkInstall(folder: string, source: string): void {
  mkdirSync(folder);
  // Without one, npm would install in whichever folder above has one.
  writeFileSync(path.join(folder, 'package.json'), '{}');
  runIn(folder, [...INSTALL, source]);
  runIn(folder, ['npx', '--no', 'mirpipe', 'init', '--plugin', 'my-heuristic']);
  runIn(folder, ['npx', '--no', 'mirpipe', 'run']);
  const [before, after] = ['mir', 'build/mir'].map((at) => readFileSync(path.join(folder, at, 'lookup.mir')));
  if (before.equals(after)) throw new Error('the run changed nothing');
}

withTemporaryFolder(async (folder) => {
  const tarball = runIn(folder, ['npm', 'pack', '--silent', ROOT]).split('\n').at(-1) as string;
  const packed = path.join(folder, 'packed');
  checkInstall(packed, path.join(folder, tarball));
  runIn(packed, [...INSTALL, 'jest', 'typescript']);
  runIn(packed, ['npx', '--no', 'jest']);
  runIn(packed, ['npx', '--no', 'tsc']);
  checkInstall(path.join(folder, 'cloned'), `git+${pathToFileURL(ROOT)}`);
  console.log('both installs work');
}).catch((error) => {
  console.error(error.stdout || error.message);
  process.exitCode = 1;
});
