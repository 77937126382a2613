// Pieces of syntax that instructions, operands and memory operands share.

import { Char, isDigit } from './characters';
import type { Scanner } from './scanner';

const TYPE = /(?:[sp]\d+|<[ \t]*(?:vscale +x +)?\d+ +x +[sp]\d+[ \t]*>)(?![\w.$-])/y;

/** A GlobalISel type. */
export function readType(scanner: Scanner): string {
  const type = scanner.match(TYPE) ?? scanner.fail('expected a type such as s32, p0 or <4 x s32>');
  return type.length > 4 && type.includes(' ')
    ? type.replace(/\s+/g, ' ').replace(/(?<=<) | (?=>)/g, '')
    : type;
}

/** An optional `+ 8` or `- 8`. */
export function readOffset(scanner: Scanner): number | bigint {
  const sign = scanner.next();
  if (sign !== Char.plus && sign !== Char.minus) return 0;
  scanner.position++;
  scanner.next();
  const offset = scanner.integer('an offset');
  return sign === Char.plus || offset === 0 ? offset : -offset;
}

/** The IR name that may follow a block's or stack object's number. */
export function readIrName(scanner: Scanner): string | undefined {
  if (scanner.peek() !== Char.dot) return undefined;
  scanner.position++;
  return scanner.word();
}

/** `!12`, or an inline `!DIExpression(...)` or `!DILocation(...)`. */
export function readMetadata(scanner: Scanner): string {
  if (scanner.next() !== Char.exclamation) scanner.fail('expected a metadata node');
  const start = scanner.position++;
  if (isDigit(scanner.peek())) scanner.unsigned('a metadata number');
  else if (scanner.acceptText('DIExpression') || scanner.acceptText('DILocation'))
    scanner.skipParenthesized();
  else scanner.fail("expected a metadata number after '!'");
  return scanner.since(start);
}

/** `@name` or `&name`. */
export function readSymbolName(scanner: Scanner): string {
  const start = scanner.position++;
  scanner.skipName('a name');
  return scanner.decodeSince(start);
}

export function readMcSymbol(scanner: Scanner): string {
  scanner.next();
  const start = scanner.position;
  if (!scanner.acceptText('<mcsymbol ')) scanner.fail("expected '<mcsymbol ...>'");
  if (scanner.peek() === Char.quote) scanner.skipQuoted();
  else scanner.skipWord();
  if (!scanner.acceptText('>')) scanner.fail("expected '>' to close the symbol");
  return scanner.decodeSince(start);
}

export function readAlignment(scanner: Scanner): number {
  scanner.next();
  const start = scanner.position;
  const alignment = Number(scanner.integer('an alignment'));
  return Number.isInteger(Math.log2(alignment))
    ? alignment
    : scanner.fail('an alignment must be a power of 2', start);
}
