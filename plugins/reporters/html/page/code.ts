import { type Child, element } from './dom';

const TOKEN =
  /(?<memory> :: .*|debug-location .*|\/\*.*?\*\/)|(?<block>%bb\.\d+|%subreg\.\w+)|(?<register>%\d+|%[\w-]+(?![\w-]|\.\d))|(?<physical>\$[\w-]+)|(?<symbol>[@&](?:"[^"]*"|[-\w$.]+)|%[-\w$.]+)|(?<opcode>\b[a-z0-9]*[A-Z]\w*)|(?<number>-?\b\d+\b)|(?<flag>[:.]?[a-z][\w-]*)|./gs;

/** A line of MIR in colour. Words that `earlier` does not have are marked. */
export function highlight(text: string, earlier?: string): Child[] {
  const known = new Map<string, number>();
  for (const [word] of earlier?.matchAll(TOKEN) ?? []) known.set(word, (known.get(word) ?? 0) + 1);
  const parts: Child[] = [];
  let plain = '';
  for (const { 0: word, groups = {} } of text.matchAll(TOKEN)) {
    const kind = Object.keys(groups).find((name) => groups[name] !== undefined);
    const count = known.get(word) ?? 0;
    known.set(word, count - 1);
    if (kind === undefined) {
      plain += word;
      continue;
    }
    parts.push(plain, element(earlier !== undefined && count <= 0 ? 'mark' : 'span', `t-${kind}`, word));
    plain = '';
  }
  return [parts, plain];
}

/** The words of `earlier` that `text` has lost, such as a `killed` flag. */
export function lostWords(text: string, earlier: string): string {
  const words = (line: string) => line.split(/[\s,]+/);
  const kept = words(text);
  return words(earlier)
    .filter((word) => {
      const at = kept.indexOf(word);
      return at < 0 || !kept.splice(at, 1);
    })
    .join(' ');
}
