// Regenerates plugins/targets/*/tables.json from each target's modes.json.
//
//   npm run tables -- [TARGET...]

import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { withTableGenerator } from '../src/llvm/table-generator';

const targets = path.resolve(__dirname, '../plugins/targets');

withTableGenerator({ llvmConfig: 'llvm-config-22' }, async (generate) => {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : readdirSync(targets)) {
    const modes = JSON.parse(readFileSync(path.join(targets, name, 'modes.json'), 'utf8'));
    writeFileSync(path.join(targets, name, 'tables.json'), (await generate(modes)).stdout);
  }
});
