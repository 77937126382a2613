import { BitSet } from '../../support/bit-set';
import { type PhysicalRegister, RegisterMask } from '../../target/registers';
import {
  type AnyValueOperand,
  immediate,
  type Operand,
  type OperandValues,
  RegisterFlag,
  type ValueOperand,
  valueOperand,
} from '../operand';
import { readCfi } from './cfi';
import { Char, IDENTIFIER, isDigit } from './characters';
import { readPhysicalRegister, readRegisterOperand, readSubRegisterIndex } from './register-operand';
import type { Scanner } from './scanner';
import type { Scope } from './scope';
import { readIrName, readMcSymbol, readMetadata, readOffset, readSymbolName } from './tokens';

const SMALL_IMMEDIATES = Array.from({ length: 256 }, (_, value) => immediate(value));

/** Reads one operand, or else the keyword that follows the last one, such as `debug-location`. */
export function readOperand(scanner: Scanner, scope: Scope): Operand | string {
  const code = scanner.next();
  if (code === Char.dollar || (code === Char.percent && isDigit(scanner.peek(1)))) {
    return readRegisterOperand(scanner, scope, RegisterFlag.none);
  }
  if (isDigit(code) || code === Char.minus) {
    const value = scanner.integer('an integer');
    return typeof value === 'number' && value >= 0 && value < 256
      ? SMALL_IMMEDIATES[value]
      : immediate(value);
  }
  if (code === Char.percent) return readReference(scanner, scope);
  const known = scanner.lookUp(scope.vocabulary.operandStarts, IDENTIFIER);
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
  if (scanner.acceptText('%stack.'))
    return valueOperand('stack-object', readId(scanner), 0, readIrName(scanner));
  if (scanner.acceptText('%subreg.'))
    return valueOperand('sub-register', readSubRegisterIndex(scanner, scope));
  if (scanner.acceptText('%const.'))
    return valueOperand('constant-pool', readId(scanner), readOffset(scanner));
  if (scanner.acceptText('%fixed-stack.')) return valueOperand('fixed-stack-object', readId(scanner));
  if (scanner.acceptText('%jump-table.')) return valueOperand('jump-table', readId(scanner));
  return readRegisterOperand(scanner, scope, RegisterFlag.none);
}

function readId(scanner: Scanner): number {
  return scanner.unsigned('a number');
}

type TextKind = {
  [Kind in keyof OperandValues]: OperandValues[Kind] extends string ? Kind : never;
}[keyof OperandValues];

const CALL_LIKE = new Map<string, TextKind>([
  ['dbg-instr-ref', 'debug-instr-ref'],
  ['blockaddress', 'block-address'],
  ['target-index', 'target-index'],
  ['intrinsic', 'intrinsic'],
  ['intpred', 'predicate'],
  ['floatpred', 'predicate'],
  ['shufflemask', 'shuffle-mask'],
  ['lanemask', 'lane-mask'],
  ['liveout', 'live-out'],
]);
const FLOAT_TYPE = /^(half|bfloat|float|double|x86_fp80|fp128|ppc_fp128)$/;
const FLOAT_VALUE = /0[xX][HKLMR]?[\da-fA-F]+|-?\d+\.\d*(?:[eE][-+]?\d+)?/y;
const INTEGER_VALUE = /-?\d+|true|false/y;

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
      return valueOperand('mc-symbol', readMcSymbol(scanner), readOffset(scanner));
    case Char.dot:
      return valueOperand('mnemonic', scanner.word());
    case Char.underscore:
      return readRegisterOperand(scanner, scope, RegisterFlag.none);
  }
  const keyword = scanner.word();
  const kind = CALL_LIKE.get(keyword);
  if (kind) {
    scanner.skipParenthesized();
    return valueOperand(kind, scanner.decodeSince(start), readOffset(scanner)) as AnyValueOperand;
  }
  if (keyword === 'target-flags') return readFlaggedOperand(scanner, scope);
  if (keyword === 'CustomRegMask') return readCustomMask(scanner, scope);
  if (FLOAT_TYPE.test(keyword)) {
    return valueOperand(
      'float',
      `${keyword} ${scanner.match(FLOAT_VALUE) ?? scanner.fail('expected a floating-point number')}`,
    );
  }
  if (/^[isp]\d+$/.test(keyword)) {
    return valueOperand(
      'typed-integer',
      `${keyword} ${scanner.match(INTEGER_VALUE) ?? scanner.fail('expected an integer')}`,
    );
  }
  return valueOperand('cfi', readCfi(scanner, scope, keyword) ?? scanner.fail('expected an operand', start));
}

function readFlaggedOperand(scanner: Scanner, scope: Scope): Operand {
  const flags = [];
  scanner.expect(Char.openParen);
  do {
    scanner.next();
    const start = scanner.position;
    const flag = scanner.word();
    if (!scope.vocabulary.tables.data.operandFlags.includes(flag))
      scanner.fail(`unknown target flag '${flag}'`, start);
    flags.push(flag);
  } while (scanner.accept(Char.comma));
  scanner.expect(Char.closeParen);
  scanner.next();
  const start = scanner.position;
  const operand = scanner.acceptWord('target-flags') ? '' : readOperand(scanner, scope);
  if (typeof operand === 'string' || operand.kind === 'register') {
    return scanner.fail('expected an operand that can have target flags', start);
  }
  return { ...operand, targetFlags: flags.join(', ') };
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
