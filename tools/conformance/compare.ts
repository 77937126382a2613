// Compares MIR as text, with no help from mirpipe's own reader.

import { readFileSync } from 'node:fs';

/** Each function's body, without register and block numbering, kill flags, probabilities and debug locations. */
export function canonicalBodies(file: string, { keepDebugValues = true } = {}): Map<string, string> {
  const bodies = new Map<string, string>();
  for (const document of readFileSync(file, 'latin1').split(/^---$/m).slice(1)) {
    const name = /^name: *(.*)/m.exec(document)?.[1] ?? '';
    const body = document.slice(document.indexOf('\nbody:'), document.lastIndexOf('\n...'));
    const points = /^ {2}(?:save|restore)Point:.*\n(?: {4}.*\n)*/gm;
    const frame = (document.match(points) ?? []).filter((text) => text.includes('%bb')).join('');
    bodies.set(name, canonical(frame + (keepDebugValues ? body : withoutDebugInfo(body))));
  }
  return bodies;
}

/** `-g` also renumbers metadata, and so the `!tbaa` references. */
function withoutDebugInfo(body: string): string {
  return body.replace(/^ *DBG_.*\n|,? debug-instr-number \d+/gm, '').replace(/!\d+/g, '!0');
}

/** Stack objects are renumbered too, since llc does so each time that it reads and prints a function. */
function canonical(body: string): string {
  const blocks = new Map(
    Array.from(body.matchAll(/^ *bb\.(\d+)/gm), (match, position) => [match[1], position]),
  );
  const registers = new Map<string, number>();
  const renumber = (name: string) =>
    `%${registers.get(name) ?? registers.set(name, registers.size).size - 1}`;
  return body
    .replace(
      /,? debug-location (!\d+|!DILocation\(.*?\)+(?= ::|$| \{))|killed |\(0x[\da-f]{8}\)|; %bb.*/gm,
      '',
    )
    .replace(/\bbb\.(\d+)/g, (_, number) => `bb.${blocks.get(number)}`)
    .replace(/%(fixed-stack\.|stack\.)?\d+\b/g, renumber)
    .replace(/^ *successors: *$/gm, '')
    .replace(/\s*\n\s*/g, '\n');
}

export interface Agreement {
  /** How many functions either tool changed. */
  readonly touched: number;
  readonly differing: readonly { name: string; ours: string; theirs: string }[];
}

export function compare(
  input: string,
  oursFile: string,
  theirsFile: string,
  outline = (body: string, _input: string) => body,
): Agreement {
  const [before, allOurs, allTheirs] = [input, oursFile, theirsFile].map((file) => canonicalBodies(file));
  const results = [...before].map(([name, body]) => ({
    name,
    body: outline(body, body),
    ours: outline(allOurs.get(name) ?? '', body),
    theirs: outline(allTheirs.get(name) ?? '', body),
  }));
  const touched = results.filter(({ body, ours, theirs }) => ours !== body || theirs !== body);
  return { touched: touched.length, differing: touched.filter(({ ours, theirs }) => ours !== theirs) };
}
