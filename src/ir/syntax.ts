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

/** Calls `visit` for each character outside quotes with its depth of brackets, until it returns true. */
function scanNested(text: string, start: number, visit: (at: number, depth: number) => boolean): void {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = Math.max(at, text.indexOf('"', at + 1));
    else if ('([{<'.includes(character)) depth++;
    else if (')]}>'.includes(character)) depth--;
    if (visit(at, depth)) return;
  }
}

/** Splits at each `separator` that is outside brackets and quotes. */
export function splitOutside(text: string, separator: ',' | ' '): string[] {
  const items = [];
  let start = 0;
  scanNested(text, 0, (at, depth) => {
    if (depth === 0 && text[at] === separator) {
      items.push(text.slice(start, at));
      start = at + 1;
    }
    return false;
  });
  items.push(text.slice(start));
  return items.map((item) => item.trim()).filter((item) => item !== '');
}

/** The index of the bracket that closes the one at `open`, or the end of the text. */
export function closingBracket(text: string, open: number): number {
  let close = text.length;
  scanNested(text, open, (at, depth) => {
    if (depth === 0) close = at;
    return depth === 0;
  });
  return close;
}
