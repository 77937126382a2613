// Puts CHECK lines into a test's text.

import type { FunctionDocument, MirFile } from '../mir/file';
import { toPatterns } from './patterns';

/** What one RUN line made of a function. */
export interface Printed {
  /** As the output spells it. */
  readonly name: string;
  readonly fixedStack: readonly string[] | undefined;
  readonly body: readonly string[];
}

const DIRECTIVE = /^\s*[;#]\s*([\w-]+?)(?:-(?:NEXT|NOT|DAG|LABEL|SAME|EMPTY|COUNT-\d+))?(?:\{LITERAL\})?:/;
const LABEL = /^\s*bb\.\d+.*:\s*(?:;.*)?$/;
/** What may stand above a block's first instruction. */
const BLOCK_HEADING = /^\s*(?:;|bb\.\d|(?:liveins|successors):|$)/;

export function readPrinted({ source, functions }: MirFile, withFixedStack: boolean): Map<string, Printed> {
  const linesOf = (text: string) => text.replace(/\r?\n$/, '').split(/\r?\n/);
  return new Map(
    functions.map((document) => {
      const header = document.openHeader();
      const text = document.body ? source.text.slice(document.body.start, document.body.end) : '';
      const lines = linesOf(text.replace(/^\s*\n/, ''));
      const printed = {
        name: Buffer.from(header.text('name').trim()).toString('latin1'),
        fixedStack: withFixedStack ? linesOf(header.text('fixedStack')).slice(1) : undefined,
        body: toPatterns(lines.slice(0, lines.findLastIndex((line) => line.trim() !== '') + 1)),
      };
      return [document.name, printed];
    }),
  );
}

/** The lines without the checks of these prefixes, and without the bare `;` that parts two groups of them. */
export function withoutChecks(lines: readonly string[], prefixes: ReadonlySet<string>): string[] {
  const isCheck = (line = '') => prefixes.has(DIRECTIVE.exec(line)?.[1] ?? '');
  const isDivider = (line: string, at: number) =>
    line.trim() === ';' && isCheck(lines[at - 1]) && isCheck(lines[at + 1]);
  return lines.filter((line, at) => !isCheck(line) && !isDivider(line, at));
}

export function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** The function's document, with a group of checks for each entry of `groups` in place of those that it had. */
export function rewriteDocument(
  { source, start, end, body = { start: end, end } }: FunctionDocument,
  groups: ReadonlyMap<string, Printed>,
  prefixes: ReadonlySet<string>,
): string {
  const clean = (from: number, to: number) =>
    withoutChecks(splitLines(source.text.slice(from, to)), prefixes);
  const lines = clean(body.start, body.end);
  // A function of one block has its checks inside that block, and its label goes unchecked.
  const isOneBlock = lines.filter((line) => LABEL.test(line)).length === 1;
  const firstInstr = lines.findIndex((line) => !BLOCK_HEADING.test(line));
  const at = isOneBlock ? (firstInstr < 0 ? lines.length : firstInstr) : 0;
  const bodyIndent = indentOf(lines.find((line) => line.trim() !== '') ?? '  ');
  const checks = [...groups].flatMap(([prefix, printed], index) => {
    const patterns = printed.body.slice(Number(isOneBlock));
    const own = indentOf(patterns.find((line) => line.trim() !== '') ?? '    ');
    // YAML takes the body's indentation from its first line, and lets no later line have less.
    const indent = ' '.repeat(isOneBlock ? Math.max(own, bodyIndent) : Math.min(own, bodyIndent));
    const group = printGroup(prefix, printed, patterns, own);
    return [...(index > 0 ? [''] : []), ...group].map((line) => `${indent};${line}${source.newline}`);
  });
  if (at > 0 && !lines[at - 1].endsWith('\n')) lines[at - 1] += source.newline;
  return [clean(start, body.start), lines.slice(0, at), checks, lines.slice(at), clean(body.end, end)]
    .flat()
    .join('');
}

function printGroup(
  prefix: string,
  { name, fixedStack }: Printed,
  patterns: readonly string[],
  indent: number,
) {
  const lines = [` ${prefix}-LABEL: name: ${name}`];
  if (fixedStack)
    lines.push(` ${prefix}: fixedStack:`, ...fixedStack.map((line) => ` ${prefix}-NEXT: ${line}`));
  const first = patterns.findIndex((line) => line.trim() !== '');
  for (const [index, line] of first < 0 ? [] : patterns.slice(first).entries()) {
    // llc indents its blank lines, and FileCheck does not count those as empty.
    if (line.trim() === '') lines.push(line === '' ? ` ${prefix}-EMPTY:` : ` ${prefix}-NEXT: {{${line}$}}`);
    else
      lines.push(
        ` ${prefix}${index > 0 ? '-NEXT' : ''}: ${line.slice(Math.min(indent, indentOf(line))).trimEnd()}`,
      );
  }
  return lines;
}

function indentOf(line: string): number {
  return line.length - line.replace(/^ +/, '').length;
}
