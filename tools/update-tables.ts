// Regenerates plugins/targets/*/tables.json from each target's modes.json.
//
//   npm run tables -- [TARGET...]

import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

const root = path.resolve(__dirname, '..');
const targets = path.join(root, 'plugins/targets');
const generator = path.join(root, '.cache/generate-tables');
const llvmFlags = (...queries: string[]) =>
  execFileSync('llvm-config-22', queries, { encoding: 'utf8' }).trim().split(/\s+/);

mkdirSync(path.dirname(generator), { recursive: true });
const source = path.join(__dirname, 'generate-tables.cpp');
execFileSync(
  'c++',
  [...llvmFlags('--cxxflags'), '-w', source, ...llvmFlags('--ldflags', '--libs'), '-o', generator],
  {
    stdio: 'inherit',
  },
);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : readdirSync(targets)) {
  const modes = path.join(targets, name, 'modes.json');
  if (!existsSync(modes)) continue;
  const tables = execFileSync(generator, JSON.parse(readFileSync(modes, 'utf8')), { maxBuffer: 2 ** 28 });
  writeFileSync(path.join(targets, name, 'tables.json'), tables);
}
