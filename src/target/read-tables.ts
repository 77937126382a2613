import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { TableData } from './table-format';

/** Reads generated tables. A relative path is to one of mirpipe's own, such as `x86/tables.json`. */
export function readTables(file: string): TableData {
  const packageRoot = path.dirname(require.resolve('mirpipe/package.json'));
  return JSON.parse(readFileSync(path.resolve(packageRoot, 'plugins/targets', file), 'latin1'));
}
