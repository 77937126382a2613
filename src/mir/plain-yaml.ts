// llc writes a small part of YAML: words, quoted ASCII, and lists and mappings of those. Reading just
// that part is several times faster than a full parser, and spares loading one. The full parser still
// gets everything else, and so finds every error.

import type { YamlRecord, YamlValue } from './header';

const KEY = String.raw`[a-zA-Z][\w-]*:(?=\s)`;
const WORDS = String.raw`-?[\w$][\w.$-]*(?: [\w.$-]+)*`;
const QUOTED = `'[ -&(-~]*'`;
const LINE_START = String.raw`\r?\n *(?:- +)?`;
const TOKENS = new RegExp(`${KEY}|${WORDS}|${QUOTED}|${LINE_START}|[^ ]`, 'g');
const STARTS_WORDS = /^-?[\w$]/;
const MAX_DEPTH = 10;

/** The value of a field, from what follows its colon; undefined if that is not in llc's part of YAML. */
export function readPlainYaml(text: string): YamlValue | undefined {
  const reader = new Reader(text.trimEnd().match(TOKENS) ?? []);
  const value = reader.value(-1, 0);
  return reader.isAtEnd ? value : undefined;
}

/** Each method gives undefined at the first surprise. `outer` is the column of the key that holds the value. */
class Reader {
  private at = 0;

  constructor(private readonly tokens: readonly string[]) {}

  get isAtEnd(): boolean {
    return this.at === this.tokens.length;
  }

  value(outer: number, depth: number): YamlValue | undefined {
    const start = this.tokens[this.at] ?? '';
    if (!isLineStart(start)) return this.flow(outer, depth);
    if (indentOf(start) <= outer || depth > MAX_DEPTH) return undefined;
    this.at++;
    return start.includes('-') ? this.blockList(start, depth + 1) : this.blockRecord(start, depth + 1);
  }

  private blockList(start: string, depth: number): YamlValue[] | undefined {
    const items = [];
    const keyStart = start.replace('-', ' ');
    const indent = indentOf(start);
    do {
      const isRecord = this.tokens[this.at]?.endsWith(':');
      const item = isRecord ? this.blockRecord(keyStart, depth) : this.flow(indent, depth);
      if (item === undefined) return undefined;
      items.push(item);
    } while (this.skip(start));
    return items;
  }

  private blockRecord(start: string, depth: number): YamlRecord | undefined {
    const record: YamlRecord = {};
    const indent = indentOf(start);
    do {
      const key = this.newKey(record);
      const value = this.value(indent, depth);
      if (key === undefined || value === undefined) return undefined;
      record[key] = value;
    } while (this.skip(start));
    return record;
  }

  private flow(outer: number, depth: number): YamlValue | undefined {
    const token = this.tokens[this.at++] ?? '';
    if (depth > MAX_DEPTH) return undefined;
    if (token === '{') return this.flowRecord(outer, depth + 1);
    if (token === '[') return this.flowList(outer, depth + 1);
    if (token[0] === "'") return token.length > 1 ? token.slice(1, -1) : undefined;
    return STARTS_WORDS.test(token) && !token.endsWith(':') ? token : undefined;
  }

  private flowList(outer: number, depth: number): YamlValue[] | undefined {
    const items: YamlValue[] = [];
    if (this.skip(']')) return items;
    do {
      const item = this.flow(outer, depth);
      if (item === undefined) return undefined;
      items.push(item);
    } while (this.skipComma(outer));
    return this.skip(']') ? items : undefined;
  }

  private flowRecord(outer: number, depth: number): YamlRecord | undefined {
    const record: YamlRecord = {};
    if (this.skip('}')) return record;
    do {
      const key = this.newKey(record);
      const value = this.flow(outer, depth);
      if (key === undefined || value === undefined) return undefined;
      record[key] = value;
    } while (this.skipComma(outer));
    return this.skip('}') ? record : undefined;
  }

  private newKey(record: YamlRecord): string | undefined {
    const token = this.tokens[this.at++] ?? '';
    const key = token.slice(0, -1);
    return key !== '' && token.endsWith(':') && record[key] === undefined ? key : undefined;
  }

  /** llc breaks long lines after a comma. */
  private skipComma(outer: number): boolean {
    if (!this.skip(',')) return false;
    const next = this.tokens[this.at] ?? '';
    if (isLineStart(next) && !next.includes('-') && indentOf(next) > outer) this.at++;
    return true;
  }

  private skip(token: string): boolean {
    if (this.tokens[this.at] !== token) return false;
    this.at++;
    return true;
  }
}

function isLineStart(token: string): boolean {
  return token[0] === '\n' || token.startsWith('\r\n');
}

function indentOf(lineStart: string): number {
  const dash = lineStart.indexOf('-');
  return (dash < 0 ? lineStart.length : dash) - lineStart.indexOf('\n') - 1;
}
