import { readFileSync } from 'node:fs';
import { MirpipeError } from '../../support/errors';
import { packagePath } from '../../support/package-root';
import type { TableData, TableSummary } from './table-format';

/** Reads generated tables. A relative path is to one of mirpipe's own, such as `x86/tables.json`. */
export function readTables(file: string): TableData {
  const text = readFileSync(packagePath('plugins/targets', file), 'latin1');
  const summary = text.trimEnd().endsWith('\n}') ? findMember<TableSummary>(text, 'Summary') : undefined;
  if (!summary) {
    throw new MirpipeError(
      `${file} is cut off, reformatted or from another version of mirpipe; generate the tables again`,
    );
  }
  return {
    ...summary,
    find: (kind, key) => findMember(text, kind + key),
    opcodeNames: () => text.match(/(?<=^"o)\w+(?=":)/gm) ?? [],
  };
}

function findMember<Value>(text: string, key: string): Value | undefined {
  const wanted = `"${key}":`;
  // Both bounds are starts of lines, inside the braces.
  let low = text.indexOf('\n') + 1;
  let high = text.lastIndexOf('\n}') + 1;
  while (low < high) {
    const start = text.lastIndexOf('\n', ((low + high) >>> 1) - 1) + 1;
    const found = text.slice(start, start + wanted.length);
    if (found > wanted) {
      high = start;
      continue;
    }
    low = text.indexOf('\n', start) + 1;
    if (found !== wanted) continue;
    const value = text.slice(start + wanted.length, low).trimEnd();
    return JSON.parse(value.endsWith(',') ? value.slice(0, -1) : value);
  }
  return undefined;
}
