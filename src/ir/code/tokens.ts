import { SourceError } from '../../support/errors';
import type { Source } from '../../support/source';
import { unquote } from '../syntax';

const GAP = /\s*(?:(?:;.*|\/\*[\s\S]*?\*\/)\s*)*/y;
const TOKEN = /[%@$!#^]?(?:[-\w$.+\\]+|"[^"]*"):?|[\s\S]|$/y;
const TYPE_START =
  /^[%[{<]|^(?:i\d+|ptr|void|float|double|half|bfloat|fp128|x86_fp80|ppc_fp128|x86_amx|x86_mmx|label|token|metadata|target)$/;
const CLOSERS = new Map(Object.entries({ '(': ')', '[': ']', '{': '}', '<': '>' }));

/** One spelling for each name, so that `%"a"` and `%a` are the same string. */
export function canonical(name: string): string {
  if (name[1] !== '"') return name;
  const bare = unquote(name.slice(1));
  return /^[-a-zA-Z$._][-\w$.]*$/.test(bare) ? name[0] + bare : name;
}

function endOf(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  pattern.test(text);
  return pattern.lastIndex;
}

function startOfToken(text: string, offset: number): number {
  const start = text[offset] === ' ' ? offset + 1 : offset;
  const first = text[start];
  return first > ' ' && first <= '~' && first !== ';' && first !== '/' ? start : endOf(GAP, text, start);
}

/** A cursor over IR. It knows nothing of lines, as LLVM's own reader does not. */
export class Tokens {
  /** Empty at the end of the file. */
  token = '';
  start = 0;
  /** Where the token before this one ends. */
  previousEnd = 0;
  private end = 0;

  constructor(
    readonly source: Source,
    offset: number,
    /** Told of each global and metadata node that is mentioned. */
    private readonly onReference?: (name: string, offset: number) => void,
  ) {
    this.seek(offset);
  }

  seek(offset: number): void {
    this.token = '';
    this.end = offset;
    this.next();
  }

  /** Moves on, and returns the token that was current. */
  next(): string {
    const taken = this.token;
    if (this.onReference && /^(?:@.|!\d+$)/.test(taken)) this.onReference(canonical(taken), this.start);
    const { text } = this.source;
    this.previousEnd = this.end;
    this.start = startOfToken(text, this.end);
    this.end = endOf(TOKEN, text, this.start);
    this.token = text.slice(this.start, this.end);
    return taken;
  }

  peek(): string {
    const { text } = this.source;
    const start = startOfToken(text, this.end);
    return text.slice(start, endOf(TOKEN, text, start));
  }

  is(token: string): boolean {
    return this.token === token;
  }

  accept(token: string): boolean {
    if (this.token !== token) return false;
    this.next();
    return true;
  }

  expect(token: string): void {
    if (!this.accept(token)) this.fail(`'${token}'`);
  }

  fail(expected: string): never {
    const found =
      this.token === '' ? 'the end of the file' : `'${this.token.slice(0, 40).replace(/[^ -~]/g, '?')}'`;
    const offset = this.token === '' ? this.previousEnd : this.start;
    throw new SourceError(this.source, offset, `expected ${expected}, but found ${found}`);
  }

  /** The text from `start` to the end of the last token taken. */
  since(start: number): string {
    return this.source.text.slice(start, this.previousEnd);
  }

  get isAtBracket(): boolean {
    return CLOSERS.has(this.token);
  }

  get isAtType(): boolean {
    const { token } = this;
    return token === 'ptr' || TYPE_START.test(token);
  }

  /** Takes one token, or a bracket and all up to its partner. `visit` sees each token before it is taken. */
  skip(visit?: () => void): void {
    const open: string[] = [];
    do {
      const closer = CLOSERS.get(this.token);
      if (closer) open.push(closer);
      else if (this.token === open.at(-1)) open.pop();
      else if (/^[)\]}>"]?$/.test(this.token)) this.fail(open.length > 0 ? `'${open.at(-1)}'` : 'more');
      visit?.();
      this.next();
    } while (open.length > 0);
  }

  /** Takes a type. The result is spelt alike for all ways of spacing it. */
  type(): string {
    if (!this.isAtType) this.fail('a type');
    const { start, token } = this;
    if (this.isAtBracket) this.skip();
    else this.next();
    while (this.is('*') || this.is('addrspace') || this.is('(')) this.skip();
    if (this.previousEnd === start + token.length) return canonical(token);
    const text = this.since(start).replace(/\s+/g, ' ');
    // A typed pointer of old is read as an opaque one.
    return text.endsWith('*') ? `ptr${/ addrspace\(\d+\)(?= ?\*$)/.exec(text)?.[0] ?? ''}` : text;
  }
}
