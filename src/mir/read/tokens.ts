// Pieces of syntax that instructions, operands and memory operands share.

import type { MachineFunction } from '../function';
import { Char, isDigit } from './characters';
import type { Scanner } from './scanner';

const TYPE = /(?:[sp]\d+|<[ \t]*(?:vscale[ \t]+x[ \t]+)?\d+[ \t]+x[ \t]+[sp]\d+[ \t]*>)(?![\w.$-])/y;

/** A GlobalISel type. */
export function readType(scanner: Scanner): string {
  const type = scanner.match(TYPE) ?? scanner.fail('expected a type such as s32, p0 or <4 x s32>');
  if (type.length <= 4) return type;
  if (isOutOfRange(type)) scanner.fail(`a size in '${type}' is out of range`, scanner.position - type.length);
  return type.replace(/\s+/g, ' ').replace(/(?<=<) | (?=>)/g, '');
}

function isOutOfRange(type: string): boolean {
  const [, count = 1, kind, size] = /(?:\b(\d+)\s+x\s+)?([sp])(\d+)/.exec(type) ?? [];
  const fits = (value: unknown) => Number(value) > 0 && Number(value) < 2 ** 16;
  return !fits(count) || (kind === 'p' ? Number(size) >= 2 ** 24 : !fits(size));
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
  return scanner.word() || undefined;
}

const AFTER_NAME = /[,)\n]|[ \t\r]*(?:[-+] |::|[;{\n]|$)/y;

/** The name after a stack object's number. llc prints any name bare; one that needs quotes is dropped. */
export function readObjectName(scanner: Scanner, fn: MachineFunction, id: number): string | undefined {
  const start = scanner.position + 1;
  const name = readIrName(scanner);
  if (scanner.position < start || scanner.sees(AFTER_NAME)) return name;
  const fullName = Buffer.from(String(fn.frame.object('stack-object', id)?.name ?? ''));
  const end = start + fullName.length;
  if (end <= scanner.position || !fullName.equals(scanner.source.bytes.subarray(start, end))) return name;
  scanner.position = end;
  scanner.repairs++;
  return undefined;
}

/** `!12`, or an inline `!DIExpression(...)` or `!DILocation(...)`. */
export function readMetadata(scanner: Scanner): string {
  if (scanner.next() !== Char.exclamation) scanner.fail('expected a metadata node');
  const start = scanner.position++;
  if (isDigit(scanner.peek())) scanner.unsigned('a metadata number');
  else if (scanner.acceptText('DIExpression') || scanner.acceptText('DILocation'))
    scanner.skipParenthesized();
  else scanner.fail("expected a metadata number after '!'");
  return scanner.decodeSince(start);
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
  if (!isDigit(scanner.peek())) scanner.fail('expected an alignment');
  const alignment = Number(scanner.integer('an alignment'));
  return Number.isInteger(Math.log2(alignment))
    ? alignment
    : scanner.fail('an alignment must be a power of 2', start);
}
