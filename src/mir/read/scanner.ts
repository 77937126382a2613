import { SourceError } from '../../support/errors';
import type { Source, Span } from '../../support/source';
import { LIMITS } from '../limits';
import { Char, IDENTIFIER, isDigit } from './characters';
import type { NameTable } from './name-table';

/**
 * Reads the tokens of a function body. No token spans lines, and the end of the body reads as the
 * end of a line. Methods that start at a token leave the spaces after it unread.
 */
export class Scanner {
  position: number;
  /** Counts spellings that llc prints but cannot read. Text that holds one is not reused. */
  repairs = 0;
  readonly end: number;
  private readonly bytes: Buffer;
  private readonly text: string;

  constructor(
    readonly source: Source,
    { start, end }: Span,
  ) {
    this.bytes = source.bytes;
    this.text = source.text;
    this.position = start;
    this.end = end;
  }

  /** The character `distance` ahead. */
  peek(distance = 0): number {
    const at = this.position + distance;
    return at < this.end ? this.bytes[at] : Char.newline;
  }

  /** Skips spaces, and returns the character after them. */
  next(): number {
    const { bytes, end } = this;
    for (let at = this.position; at < end; at++) {
      const code = bytes[at];
      if (code > Char.space || (code !== Char.space && code !== Char.carriageReturn && code !== Char.tab)) {
        this.position = at;
        return code;
      }
    }
    this.position = end;
    return Char.newline;
  }

  isAtLineEnd(): boolean {
    const code = this.next();
    return code === Char.newline || code === Char.semicolon;
  }

  skipLine(): void {
    const isAtNewline = this.peek() === Char.newline;
    this.position = Math.min(
      isAtNewline ? this.position + 1 : this.source.endOfLine(this.position),
      this.end,
    );
  }

  accept(code: Char): boolean {
    if (this.next() !== code) return false;
    this.position++;
    return true;
  }

  expect(code: Char): void {
    if (!this.accept(code)) this.fail(`expected '${String.fromCharCode(code)}'`);
  }

  /** Whether `prefix` comes next, with no space before it. */
  lookingAt(prefix: string): boolean {
    for (let index = 0; index < prefix.length; index++)
      if (this.peek(index) !== prefix.charCodeAt(index)) return false;
    return true;
  }

  acceptText(prefix: string): boolean {
    if (!this.lookingAt(prefix)) return false;
    this.position += prefix.length;
    return true;
  }

  /** Consumes `keyword` if it is the next whole word. */
  acceptWord(keyword: string): boolean {
    this.next();
    return IDENTIFIER[this.peek(keyword.length)] === 0 && this.acceptText(keyword);
  }

  /** Consumes the next name if `table` knows it. */
  lookUp<Value>(
    table: Pick<NameTable<Value>, 'get'>,
    characters: Uint8Array = IDENTIFIER,
  ): Value | undefined {
    const start = this.position;
    const name = this.word(characters);
    const value = name === '' ? undefined : table.get(name);
    if (value === undefined) this.position = start;
    return value;
  }

  skipWord(characters: Uint8Array = IDENTIFIER): void {
    const { bytes, end } = this;
    let at = this.position;
    while (at < end && characters[bytes[at]] === 1) at++;
    this.position = at;
  }

  /** Empty if no word comes next. */
  word(characters: Uint8Array = IDENTIFIER): string {
    const start = this.position;
    this.skipWord(characters);
    return this.text.slice(start, this.position);
  }

  /** Skips a word or a quoted string. */
  skipName(what: string): void {
    const start = this.position;
    if (this.peek() === Char.quote) this.skipQuoted();
    else this.skipWord();
    if (this.position === start) this.fail(`expected ${what}`);
  }

  /** Skips from the current character to its next occurrence. LLVM writes a quote inside as `\22`. */
  skipQuoted(): void {
    const start = this.position;
    const quote = this.peek();
    do {
      this.position++;
      if (this.peek() === Char.newline) this.fail(`expected a closing ${String.fromCharCode(quote)}`, start);
    } while (this.peek() !== quote);
    this.position++;
  }

  skipParenthesized(): void {
    this.expect(Char.openParen);
    for (let depth = 1; depth > 0; ) {
      const code = this.peek();
      if (code === Char.newline) this.fail("expected ')'");
      if (code === Char.openParen) depth++;
      else if (code === Char.closeParen) depth--;
      if (depth > LIMITS.operandNesting)
        this.fail(`parentheses may nest at most ${LIMITS.operandNesting} deep`);
      if (code === Char.quote) this.skipQuoted();
      else this.position++;
    }
  }

  /** Whether a sticky pattern matches here, with no space before it. */
  sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.position;
    return pattern.test(this.text);
  }

  /** Adds to a list that real files keep short. */
  extend(list: readonly string[], item: string): string[] {
    return list.length < LIMITS.attributes
      ? list.concat(item)
      : this.fail(`there may be at most ${LIMITS.attributes} attributes`);
  }

  /** Consumes what a sticky pattern matches at the next token. */
  match(pattern: RegExp): string | undefined {
    this.next();
    if (!this.sees(pattern) || pattern.lastIndex > this.end) return undefined;
    const start = this.position;
    this.position = pattern.lastIndex;
    return this.text.slice(start, this.position);
  }

  /** Digits that fit in 32 bits. */
  unsigned(what: string): number {
    const start = this.position;
    const value = this.digits(what);
    return value > 0xffffffff ? this.fail(`${what} must fit in 32 bits`, start) : value;
  }

  /** An integer that fits in 64 bits, signed or not. */
  integer(what: string): number | bigint {
    const start = this.position;
    const isNegative = this.peek() === Char.minus;
    if (isNegative) this.position++;
    const magnitude = this.digits(what);
    if (magnitude <= Number.MAX_SAFE_INTEGER) return isNegative ? 0 - magnitude : magnitude;
    const value = magnitude < 2 ** 65 ? BigInt(this.text.slice(start, this.position)) : 2n ** 65n;
    return value < -(2n ** 63n) || value >= 2n ** 64n
      ? this.fail(`${what} must fit in 64 bits`, start)
      : value;
  }

  /** The text from `start` to here, which the grammar keeps to ASCII. */
  since(start: number): string {
    return this.text.slice(start, this.position);
  }

  /** The text from `start` to here, which may hold quoted names or comments in any script. */
  decodeSince(start: number): string {
    return this.source.decode(start, this.position);
  }

  fail(message: string, offset: number = this.position): never {
    throw new SourceError(this.source, offset, message);
  }

  private digits(what: string): number {
    const { bytes, end, position: start } = this;
    let at = start;
    let value = 0;
    for (; at < end && isDigit(bytes[at]); at++) value = value * 10 + (bytes[at] - Char.zero);
    if (at === start) this.fail(`expected ${what}`);
    this.position = at;
    return value;
  }
}
