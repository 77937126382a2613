// The reductions of a function's YAML fields.

import { type Header, isRecord, printFlow, type YamlValue } from '../../mir/header';
import { editing, type Reduction, rewriting, simplifying } from './draft';

/** Without `tracksRegLiveness`, no verifier would notice a register that is read but never set. */
const KEPT = new Set(['name', 'body', 'tracksRegLiveness']);

type Path = readonly (string | number)[];

export const defaults = rewriting('default values', (draft) =>
  draft.print(draft.readAll(), { simplifyMir: true }),
);

/** The longest field, which only repeats the body. */
export const registerList = simplifying('fields', ({ origin: { header } }) =>
  ['registers', 'liveins'].some((key) => header.has(key))
    ? [
        () => {
          header.remove('registers');
          header.remove('liveins');
        },
      ]
    : [],
);

/** Removes whole fields at depth 0, their entries at depth 1, and so on. */
export function fields(depth: number): Reduction {
  return editing<Path>(
    'fields',
    ({ origin: { header } }) =>
      header.keys.filter((key) => !KEPT.has(key)).flatMap((key) => pathsIn(header.value(key), depth, [key])),
    ({ origin: { header } }, chosen) => {
      const removed = new Set(chosen.map(String));
      for (const key of new Set(chosen.map(([first]) => String(first))))
        setValue(header, key, without(header.value(key), [key], removed));
    },
  );
}

function pathsIn(value: YamlValue | undefined, depth: number, path: Path): Path[] {
  if (depth === 0) return path.at(-1) === 'id' ? [] : [path];
  if (typeof value !== 'object') return [];
  return Object.entries(value).flatMap(([key, inner]) => pathsIn(inner, depth - 1, [...path, key]));
}

function without(value: YamlValue | undefined, path: Path, removed: Set<string>): YamlValue | undefined {
  if (removed.has(String(path))) return undefined;
  if (typeof value !== 'object') return value;
  const entries = Object.entries(value).flatMap(([key, inner]) => {
    const rest = without(inner, [...path, key], removed);
    return rest === undefined ? [] : [[key, rest] as const];
  });
  return Array.isArray(value) ? entries.map(([, rest]) => rest) : Object.fromEntries(entries);
}

function setValue(header: Header, key: string, value: YamlValue | undefined): void {
  if (value === undefined || Object.keys(value).length === 0) header.remove(key);
  else if (Array.isArray(value) && value.every(isRecord)) header.setRecords(key, value);
  else header.setText(key, ` ${printFlow(value)}\n`);
}
