// Pieces of syntax that instructions, operands and memory operands share.

import { Char, isDigit } from './characters';
import type { Scanner } from './scanner';
import type { Scope } from './scope';

const TYPE = /(?:[sp]\d+|<[ \t]*(?:vscale[ \t]+x[ \t]+)?\d+[ \t]+x[ \t]+[sp]\d+[ \t]*>)(?![\w.$-])/y;

/** A GlobalISel type, of any size. */
export function readType(scanner: Scanner): string {
  const type = scanner.match(TYPE) ?? scanner.fail('expected a type such as s32, p0 or <4 x s32>');
  return type.length <= 4 ? type : type.replace(/\s+/g, ' ').replace(/(?<=<) | (?=>)/g, '');
}

/** Whether a size in the type is one that llc does not read. */
export function isOutOfRange(type: string): boolean {
  if (type.length <= 4) return false;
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

/** The name after a stack object's number. llc prints any name bare; one that needs quotes is dropped. */
export function readObjectName(scanner: Scanner, scope: Scope, id: number): string | undefined {
  const awkward = scanner.peek() === Char.dot ? scope.awkwardObjectName(id) : undefined;
  if (awkward === undefined || !scanner.acceptText(`.${awkward}`)) return readIrName(scanner);
  scanner.repairs++;
  return undefined;
}

/** A name as LLVM reads it in quotes. */
export function quote(name: string): string {
  return `"${name.replaceAll('\\', '\\5C').replaceAll('"', '\\22')}"`;
}

const ADDRESS = /<0x[\da-f]+>/y;

/** Whether metadata is or holds a node that llc gave no number, and printed as its address in memory. */
export function holdsAddress(metadata: string): boolean {
  return metadata.includes('<0x');
}

/** `!12`, an inline `!DIExpression(...)` or `!DILocation(...)`, or an address. */
export function readMetadata(scanner: Scanner): string {
  if (scanner.next() !== Char.exclamation)
    return scanner.match(ADDRESS) ?? scanner.fail('expected a metadata node');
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

const PLAIN_SYMBOL = /(?:"[^"\n]*"|[\w.$-]*)>/y;
const AWKWARD_SYMBOL = /[^\n]+?>(?=, | [-+] \d| ::| \{|[ \t\r]*(?:\n|$))/y;

/** llc prints any name bare, so one that needs quotes gets them. */
export function readMcSymbol(scanner: Scanner): string {
  scanner.next();
  const start = scanner.position;
  if (!scanner.acceptText('<mcsymbol ')) scanner.fail("expected '<mcsymbol ...>'");
  const nameStart = scanner.position;
  if (scanner.match(PLAIN_SYMBOL)) return scanner.decodeSince(start);
  if (!scanner.match(AWKWARD_SYMBOL)) {
    scanner.skipWord();
    scanner.fail("expected '>' to close the symbol");
  }
  scanner.repairs++;
  return `<mcsymbol ${quote(scanner.source.decode(nameStart, scanner.position - 1))}>`;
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
