// The last touches, which remove no code.

import { withoutComments } from '../../run/test-comments';
import { getOrCreate } from '../../support/collections';
import { type Draft, rewriting } from './draft';

/** The field that defines each kind of numbered name. A block is defined by its label. */
const FIELDS = new Map([
  ['registers', '%'],
  ['stack', '%stack.'],
  ['fixedStack', '%fixed-stack.'],
  ['constants', '%const.'],
  ['jumpTable', '%jump-table.'],
]);

const LABEL = /^( *)bb\.(\d+)/gm;
const NUMBERED = /"[^"\n]*"|`[^`\n]*`|(%(?:(?:bb|stack|fixed-stack|const|jump-table)\.)?)(\d+)\b/g;
const FIELD = /^ ?(\w+):.*\n(?:(?: {2}|-).*\n)*/gm;

/** RUN lines stay. CHECK lines would no longer be true. */
export const comments = rewriting('comments', ({ text, source }) => {
  const runLines = text.match(/^#\s*RUN:.*\n/gm) ?? [];
  return runLines.join('') + withoutComments([source.bytes]).toString('latin1');
});

/** One blank line stays between blocks. */
export const spacing = rewriting('blank lines', (draft) =>
  rewriteFunctions(draft, (text) =>
    text
      .replace(/\s+\n/g, '\n')
      .replace(/(?<!\|)\n(?= *bb\.\d)/g, '\n\n')
      .replace(/^(\w+:) {2,}/gm, '$1 '),
  ),
);

export const numbers = rewriting('numbers', (draft) => rewriteFunctions(draft, renumber));

function rewriteFunctions({ source, file }: Draft, rewrite: (text: string) => string): string {
  const edits = file.functions.map(({ start, end }) => ({
    start,
    end,
    chunks: [Buffer.from(rewrite(source.text.slice(start, end)), 'latin1')],
  }));
  return Buffer.concat(source.splice(edits)).toString('latin1');
}

/** Blocks and the header's entries are numbered in their order, and registers in that of their definitions. */
function renumber(text: string): string {
  const tables = new Map<string, Map<string, number>>();
  const numberOf = (sigil: string, old: string) => {
    const table = getOrCreate(tables, sigil, () => new Map<string, number>());
    return getOrCreate(table, old, () => table.size);
  };
  for (const [, old] of text.matchAll(/%(\d+)(?=\b[^\n=]* = )/g)) numberOf('%', old);
  return text
    .replace(LABEL, (_, indent, old) => `${indent}bb.${numberOf('%bb.', old)}`)
    .replace(FIELD, (field, key) => {
      const sigil = FIELDS.get(key);
      return sigil ? field.replace(/(?<=(?<![\w-])id:\s*)\d+/g, (old) => `${numberOf(sigil, old)}`) : field;
    })
    .replace(NUMBERED, (all, sigil, old) => (sigil ? sigil + numberOf(sigil, old) : all));
}
