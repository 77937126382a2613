import {
  type AddressKind,
  type DeferredAccesses,
  MEMORY_FLAG_NAMES,
  MemoryFlag,
  MemoryOperand,
  prepositionFor,
} from '../../machine/memory-operand';
import type { Writable } from '../../machine/operand';
import { NONE } from '../../support/collections';
import { Char, IDENTIFIER, isDigit } from './characters';
import { Scanner } from './scanner';
import type { Scope } from './scope';
import {
  holdsAddress,
  isOutOfRange,
  readAlignment,
  readMetadata,
  readObjectName,
  readOffset,
  readSymbolName,
  readType,
} from './tokens';

const SYNC_SCOPE = /syncscope *\( *"[^"\n]*" *\)/y;
const ORDERING = /(?:unordered|monotonic|acquire|release|acq_rel|seq_cst)\b/y;
const METADATA_KIND = /!(?:tbaa|alias\.scope|noalias\.addrspace|noalias|range)\b/y;
const NO_FIELDS = {};
const NAMED_AREAS = ['stack', 'got', 'jump-table', 'constant-pool'] as const;

/** Memory operands whose syntax is known to be right. Few are ever asked for, so they wait. */
export class UnreadMemoryOperands implements DeferredAccesses {
  constructor(
    private readonly scope: Scope,
    private readonly start: number,
    readonly isOrdered: boolean,
  ) {}

  read(): MemoryOperand[] {
    const { source, end } = this.scope.scanner;
    return readMemoryOperands(new Scanner(source, { start: this.start, end }), this.scope);
  }
}

/** Reads from just after the `::`. */
export function readMemoryOperands(scanner: Scanner, scope: Scope): MemoryOperand[] {
  const accesses = [readMemoryOperand(scanner, scope)];
  while (scanner.accept(Char.comma) && !scanner.isAtLineEnd())
    accesses.push(readMemoryOperand(scanner, scope));
  return accesses;
}

function readMemoryOperand(scanner: Scanner, scope: Scope): MemoryOperand {
  scanner.expect(Char.openParen);
  let flags = 0;
  let targetFlags: readonly string[] = NONE;
  for (;;) {
    const code = scanner.next();
    const start = scanner.position;
    if (code === Char.quote) {
      scanner.skipQuoted();
      const name = scanner.decodeSince(start).slice(1, -1);
      scope.requireName('memoryFlags', name, start);
      targetFlags = scanner.extend(targetFlags, name);
      continue;
    }
    const flag = scanner.lookUp(MEMORY_FLAG_NAMES);
    if (flag === undefined) break;
    if (flags & flag) scanner.fail(`'${scanner.since(start)}' is given twice`, start);
    flags |= flag;
  }
  if (!(flags & (MemoryFlag.load | MemoryFlag.store))) scanner.fail("expected 'load' or 'store'");

  const access: Writable<MemoryOperand> = new MemoryOperand(NO_FIELDS);
  access.flags = flags;
  access.targetFlags = targetFlags;
  if (scanner.next() !== Char.openParen) readAtomicity(scanner, access);
  access.type = readAccessType(scanner);
  if (IDENTIFIER[scanner.next()]) {
    if (!scanner.acceptWord(prepositionFor(flags))) scanner.fail(`expected '${prepositionFor(flags)}'`);
    scanner.next();
    const { repairs, position } = scanner;
    access.addressKind = skipAddress(scanner, scope);
    const address = scanner.decodeSince(position);
    access.address =
      scanner.repairs > repairs ? (/^%stack\.\d+/.exec(address)?.[0] ?? 'unknown-address') : address;
    access.offset = readOffset(scanner);
  }
  while (scanner.accept(Char.comma)) readAttribute(scanner, access);
  scanner.expect(Char.closeParen);
  return access;
}

function readAtomicity(scanner: Scanner, access: Writable<MemoryOperand>): void {
  const scope = scanner.match(SYNC_SCOPE)?.split('"')[1];
  if (scope !== undefined) access.syncScope = Buffer.from(scope, 'latin1').toString();
  for (let word = scanner.match(ORDERING); word; word = scanner.match(ORDERING))
    access.orderings = scanner.extend(access.orderings, word);
}

function readAccessType(scanner: Scanner): string | undefined {
  if (scanner.accept(Char.openParen)) {
    const type = readType(scanner);
    scanner.expect(Char.closeParen);
    if (!isOutOfRange(type)) return type;
    // llc prints the size of a large copy as a type that it cannot read.
    scanner.repairs++;
    return undefined;
  }
  if (isDigit(scanner.peek())) return `s${scanner.unsigned('a size') * 8}`;
  if (!scanner.acceptWord('unknown-size')) scanner.fail("expected the type of the access, as in '(s32)'");
  return undefined;
}

function skipAddress(scanner: Scanner, scope: Scope): AddressKind {
  // What llc prints for a value that is no longer in the IR.
  if (scanner.acceptText('%ir.<badref>')) {
    scanner.repairs++;
    return 'unknown';
  }
  if (scanner.acceptText('%ir.')) {
    scanner.skipName('the name of an IR value');
    return 'ir';
  }
  const isFixed = scanner.acceptText('%fixed-stack.');
  if (isFixed || scanner.acceptText('%stack.')) {
    const id = scanner.unsigned('the number of a stack object');
    if (!isFixed) readObjectName(scanner, scope, id);
    return isFixed ? 'fixed-stack-object' : 'stack-object';
  }
  if (scanner.peek() === Char.at || scanner.peek() === Char.backtick) {
    if (scanner.peek() === Char.at) readSymbolName(scanner);
    else scanner.skipQuoted();
    return 'ir';
  }
  if (scanner.acceptWord('call-entry')) {
    if (scanner.next() !== Char.at && scanner.peek() !== Char.ampersand)
      scanner.fail('expected a global or a symbol');
    readSymbolName(scanner);
    return 'call-entry';
  }
  if (scanner.acceptWord('custom')) {
    scanner.next();
    scanner.skipName('a name');
    return 'custom';
  }
  if (scanner.acceptWord('unknown-address')) return 'unknown';
  return (
    NAMED_AREAS.find((area) => scanner.acceptWord(area)) ??
    scanner.fail("expected an address, such as '%ir.p'")
  );
}

function readAttribute(scanner: Scanner, access: Writable<MemoryOperand>): void {
  scanner.next();
  const start = scanner.position;
  if (scanner.peek() === Char.exclamation && scanner.match(METADATA_KIND)) {
    // Metadata only adds to what is known of an access, so it is safe to lose.
    if (holdsAddress(readMetadata(scanner))) scanner.repairs++;
    else access.metadata = scanner.extend(access.metadata, scanner.decodeSince(start));
  } else if (scanner.acceptWord('align')) {
    access.alignment = readAlignment(scanner);
  } else if (scanner.acceptWord('basealign')) {
    access.baseAlignment = readAlignment(scanner);
  } else if (scanner.acceptWord('addrspace')) {
    scanner.next();
    access.addressSpace = scanner.unsigned('an address space');
  } else {
    scanner.fail("expected 'align', 'basealign', 'addrspace' or metadata such as '!tbaa'");
  }
}
