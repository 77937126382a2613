import type { Source } from '../support/source';

export function isBitcode({ text }: Source): boolean {
  return text.startsWith('BC\xc0\xde') || text.startsWith('\xde\xc0\x17\x0b');
}

/** A name after its sigil: bare, numbered or quoted. */
export const NAME = String.raw`(?:[-\w$.]+|"[^"]*")`;

/** The name that a spelling stands for, so that `"a"`, `"\61"` and `a` compare equal. */
export function unquote(spelling: string): string {
  if (!spelling.startsWith('"')) return spelling;
  const bytes = Buffer.from(spelling.slice(1, -1))
    .toString('latin1')
    .replace(/\\([\da-fA-F]{2}|\\)/g, (_, code) =>
      code === '\\' ? code : String.fromCharCode(Number.parseInt(code, 16)),
    );
  return Buffer.from(bytes, 'latin1').toString();
}

/** Text as it stands between the quotes of a name or a string. */
export function escapeBytes(text: string): string {
  return Buffer.from(text)
    .toString('latin1')
    .replace(
      /[^ -~]|["\\]/g,
      (byte) => `\\${byte.charCodeAt(0).toString(16).padStart(2, '0').toUpperCase()}`,
    );
}

const STRUCTURE = {
  ',': /[,([{<>}\])]|"[^"]*"/g,
  ' ': /[ ([{<>}\])]|"[^"]*"/g,
  none: /[([{<>}\])]|"[^"]*"/g,
};

const HAS_STRUCTURE = /[([{<>}\])"]/;

function depthChange(character: string): number {
  return '([{<'.includes(character) ? 1 : ')]}>'.includes(character) ? -1 : 0;
}

/** Splits at each `separator` that is outside brackets and quotes. */
export function splitOutside(text: string, separator: ',' | ' '): string[] {
  const items = HAS_STRUCTURE.test(text) ? splitNested(text, separator) : text.split(separator);
  return items.map((item) => item.trim()).filter((item) => item !== '');
}

function splitNested(text: string, separator: ',' | ' '): string[] {
  const pattern = STRUCTURE[separator];
  const items = [];
  let start = 0;
  let depth = 0;
  for (pattern.lastIndex = 0; pattern.test(text); ) {
    const character = text[pattern.lastIndex - 1];
    depth += depthChange(character);
    if (depth !== 0 || character !== separator) continue;
    items.push(text.slice(start, pattern.lastIndex - 1));
    start = pattern.lastIndex;
  }
  items.push(text.slice(start));
  return items;
}

/** The index of the bracket that closes the one at `open`, or the end of the text. */
export function closingBracket(text: string, open: number): number {
  const pattern = STRUCTURE.none;
  let depth = 0;
  for (pattern.lastIndex = open; pattern.test(text); ) {
    depth += depthChange(text[pattern.lastIndex - 1]);
    if (depth === 0) return pattern.lastIndex - 1;
  }
  return text.length;
}
