import { gatherAdditions, spellGlobal } from '../../machine/additions';
import { SourceError } from '../../support/errors';
import type { Span } from '../../support/source';
import type { MirFile } from '../file';

/** The edit that puts what each function has added at the end of the embedded IR, if they have added anything. */
export function printAdditions(
  { source, ir, functions }: MirFile,
  byFunction: readonly (Iterable<readonly [name: string, line: string]> | undefined)[],
): (Span & { chunks: Buffer[] })[] {
  const all = new Map<string, string>();
  const lines = byFunction.flatMap((added, index) =>
    added
      ? gatherAdditions(
          all,
          added,
          (message) => new SourceError(source, functions[index].openHeader().offsetOf('name'), message),
        )
      : [],
  );
  if (lines.length === 0) return [];
  const insert = (at: number, written: string[]) => [
    { start: at, end: at, chunks: [Buffer.from(written.map((line) => line + source.newline).join(''))] },
  ];
  if (ir) {
    const indent = /^ +(?=\S)/m.exec(source.text.slice(ir.span.start, ir.span.end))?.[0] ?? '  ';
    return insert(
      ir.span.end,
      lines.map((line) => indent + line),
    );
  }
  // llc makes up the functions of a file that has no IR, and wants them all in one that has.
  const names = new Set(functions.map(({ name }) => name));
  const module = [
    ...[...all].flatMap(([name, line]) => (names.has(name) ? [] : line)),
    ...[...names].map((name) => `define void ${spellGlobal(name)}() { unreachable }`),
  ];
  const hasMarker = functions[0].start > source.start;
  return insert(source.start, [
    '--- |',
    ...module.map((line) => `  ${line}`),
    '...',
    ...(hasMarker ? [] : ['---']),
  ]);
}
