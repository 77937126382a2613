import {
  annotated,
  immediate,
  type Operand,
  RegisterFlag,
  type ValueOperand,
  valueOperand,
} from '../../machine/operand';
import { type PhysicalRegister, RegisterMask } from '../../machine/target/registers';
import { StandInTables } from '../../machine/target/stand-in';
import { BitSet } from '../../support/bit-set';
import { readCallLike } from './call-like';
import { readCfi } from './cfi';
import { Char, isDigit } from './characters';
import { readPhysicalRegister, readRegisterOperand, readSubRegisterIndex } from './register-operand';
import type { Scanner } from './scanner';
import type { Scope } from './scope';
import { readIrName, readMcSymbol, readMetadata, readObjectName, readOffset, readSymbolName } from './tokens';

/** Reads one operand, or else the keyword that follows the last one, such as `debug-location`. */
export function readOperand(scanner: Scanner, scope: Scope): Operand | string {
  const code = scanner.next();
  if (code === Char.dollar || (code === Char.percent && isDigit(scanner.peek(1)))) {
    return readRegisterOperand(scanner, scope, RegisterFlag.none);
  }
  if (isDigit(code) || code === Char.minus) return immediate(scanner.integer('an integer'));
  if (code === Char.percent) return readReference(scanner, scope);
  const known = scanner.lookUp(scope.vocabulary.operandStarts);
  if (typeof known === 'number') return readRegisterOperand(scanner, scope, known);
  if (typeof known === 'string') return known;
  return known ? valueOperand('register-mask', known) : readRareOperand(scanner, scope);
}

export function readBlockOperand(scanner: Scanner, scope: Scope): ValueOperand<'block'> {
  scanner.next();
  const start = scanner.position;
  if (!scanner.acceptText('%bb.')) scanner.fail("expected a block, such as '%bb.1'");
  return valueOperand(
    'block',
    scope.block(scanner.unsigned('a block number'), start),
    0,
    readIrName(scanner),
  );
}

/** What starts with `%` and a letter. */
function readReference(scanner: Scanner, scope: Scope): Operand {
  if (scanner.lookingAt('%bb.')) return readBlockOperand(scanner, scope);
  if (acceptNumbered(scanner, '%stack.')) {
    const id = readId(scanner);
    return valueOperand('stack-object', id, 0, readObjectName(scanner, scope, id));
  }
  if (acceptNumbered(scanner, '%subreg.')) {
    // An index that has no name. llc reads it as a plain number.
    scanner.repairs++;
    return immediate(readId(scanner));
  }
  if (scanner.acceptText('%subreg.'))
    return valueOperand('sub-register', readSubRegisterIndex(scanner, scope));
  if (acceptNumbered(scanner, '%const.'))
    return valueOperand('constant-pool', readId(scanner), readOffset(scanner));
  if (acceptNumbered(scanner, '%fixed-stack.')) return valueOperand('fixed-stack-object', readId(scanner));
  if (acceptNumbered(scanner, '%jump-table.')) return valueOperand('jump-table', readId(scanner));
  return readRegisterOperand(scanner, scope, RegisterFlag.none);
}

/** With no number after it, `%const.sub0` is part of a register named `const`. */
function acceptNumbered(scanner: Scanner, prefix: string): boolean {
  return isDigit(scanner.peek(prefix.length)) && scanner.acceptText(prefix);
}

function readId(scanner: Scanner): number {
  return scanner.unsigned('a number');
}

/** For each type, the letter that may follow `0x` in its values. */
const FLOAT_TYPES = new Map(
  Object.entries({
    half: 'H',
    bfloat: 'R',
    float: '',
    double: '',
    x86_fp80: 'K',
    fp128: 'L',
    ppc_fp128: 'M',
  }),
);
const FLOAT_VALUE = /0[xX][HKLMR]?[\da-fA-F]+|-?\d+\.\d*(?:[eE][-+]?\d+)?/y;
const INTEGER_VALUE = /-?\d+|true|false/y;
const UNPRINTABLE_DIRECTIVE = '<unserializable cfi directive>';
/** It stays as it is: without it the operand would mean something else, and llc would not say so. */
const UNNAMED_FLAG = /<unknown(?: (?:bitmask )?target flag)?>/y;

function readRareOperand(scanner: Scanner, scope: Scope): Operand {
  const start = scanner.position;
  switch (scanner.peek()) {
    case Char.at:
      return valueOperand('global', readSymbolName(scanner), readOffset(scanner));
    case Char.ampersand:
      return valueOperand('external-symbol', readSymbolName(scanner), readOffset(scanner));
    case Char.exclamation:
      return valueOperand('metadata', readMetadata(scanner));
    case Char.less:
      if (scanner.lookingAt('<0x')) return valueOperand('metadata', readMetadata(scanner));
      if (scanner.acceptText(UNPRINTABLE_DIRECTIVE)) return valueOperand('cfi', UNPRINTABLE_DIRECTIVE);
      return valueOperand('mc-symbol', readMcSymbol(scanner), readOffset(scanner));
    case Char.dot:
      return valueOperand('mnemonic', scanner.word());
    case Char.underscore:
      return readRegisterOperand(scanner, scope, RegisterFlag.none);
  }
  const keyword = scanner.word();
  if (keyword === 'target-flags') return readFlaggedOperand(scanner, scope);
  if (keyword === 'CustomRegMask') return readCustomMask(scanner, scope);
  if (FLOAT_TYPES.has(keyword)) return readFloat(scanner, keyword);
  if (/^[isp]\d+$/.test(keyword)) {
    return valueOperand(
      'typed-integer',
      `${keyword} ${scanner.match(INTEGER_VALUE) ?? scanner.fail('expected an integer')}`,
    );
  }
  const callLike = readCallLike(scanner, scope, keyword, start);
  if (callLike) return callLike;
  const directive = readCfi(scanner, scope, keyword);
  if (directive) return valueOperand('cfi', directive);
  const { tables } = scope.vocabulary;
  const mask = tables instanceof StandInTables ? tables.inventMask(keyword) : undefined;
  return valueOperand('register-mask', mask ?? scanner.fail('expected an operand', start));
}

function readFloat(scanner: Scanner, type: string): Operand {
  const value = scanner.match(FLOAT_VALUE) ?? scanner.fail('expected a floating-point number');
  if (/[HKLMR]/.test(value) && value[2] !== FLOAT_TYPES.get(type))
    scanner.fail(`this is not a value of type '${type}'`, scanner.position - value.length);
  return valueOperand('float', `${type} ${value}`);
}

function readFlaggedOperand(scanner: Scanner, scope: Scope): Operand {
  const flags = [];
  scanner.expect(Char.openParen);
  do {
    scanner.next();
    const start = scanner.position;
    const unnamed = scanner.match(UNNAMED_FLAG);
    const flag = unnamed ?? scanner.word();
    if (flag === '') scanner.fail('expected the name of a target flag');
    if (!unnamed) scope.requireName('operandFlags', flag, start);
    flags.push(flag);
  } while (scanner.accept(Char.comma));
  scanner.expect(Char.closeParen);
  scanner.next();
  const start = scanner.position;
  const operand = scanner.acceptWord('target-flags') ? '' : readOperand(scanner, scope);
  if (typeof operand === 'string' || operand.kind === 'register') {
    return scanner.fail('expected an operand that can have target flags', start);
  }
  return annotated(operand, flags.join(', '));
}

function readCustomMask(scanner: Scanner, scope: Scope): Operand {
  const preserved: PhysicalRegister[] = [];
  scanner.expect(Char.openParen);
  do {
    if (scanner.next() !== Char.closeParen) preserved.push(readPhysicalRegister(scanner, scope));
  } while (scanner.accept(Char.comma));
  scanner.expect(Char.closeParen);
  const ids = new BitSet(
    scope.vocabulary.tables.registerCount,
    preserved.map((reg) => reg.id),
  );
  return valueOperand('register-mask', new RegisterMask(`CustomRegMask(${preserved.join(',')})`, ids));
}
