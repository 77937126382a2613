export enum Char {
  tab = 9,
  newline = 10,
  carriageReturn = 13,
  space = 32,
  exclamation = 33,
  quote = 34,
  hash = 35,
  dollar = 36,
  percent = 37,
  ampersand = 38,
  openParen = 40,
  closeParen = 41,
  plus = 43,
  comma = 44,
  minus = 45,
  dot = 46,
  slash = 47,
  zero = 48,
  nine = 57,
  colon = 58,
  semicolon = 59,
  less = 60,
  equals = 61,
  at = 64,
  /** Alone, another spelling of `$noreg`. */
  underscore = 95,
  backtick = 96,
  openBrace = 123,
  closeBrace = 125,
}

function characterSet(pattern: RegExp): Uint8Array {
  return Uint8Array.from({ length: 256 }, (_, code) => (pattern.test(String.fromCharCode(code)) ? 1 : 0));
}

export const IDENTIFIER = characterSet(/[\w.$-]/);
/** A dot after a register starts a sub-register index. */
export const REGISTER_NAME = characterSet(/[\w$-]/);

export function isDigit(code: number): boolean {
  return code >= Char.zero && code <= Char.nine;
}
