// What RV64's scalar integer instructions compute.

import type { Bits, Execution, Family, Semantics } from 'mirpipe/target';

type Binary = (first: Bits, second: Bits, cpu: Execution) => Bits;

const countOf = (value: Bits) => value.and(value.width - 1);
const bitAt = (position: Bits, cpu: Execution) => cpu.constant(1, 64).shiftLeft(countOf(position));
const high = (first: Bits, second: Bits, [isSigned, isOtherSigned]: boolean[]) =>
  first.resize(128, isSigned).times(second.resize(128, isOtherSigned)).slice(64, 64);
const quotient = (first: Bits, second: Bits, isSigned: boolean) =>
  second.equals(0).not().select(first.dividedBy(second, isSigned), -1);

/** Each has a form for two registers. Some also have `I`, for an immediate, and `W`, for the low words. */
const OPERATIONS: Record<string, Binary> = {
  ADD: (first, second) => first.plus(second),
  SUB: (first, second) => first.minus(second),
  AND: (first, second) => first.and(second),
  OR: (first, second) => first.or(second),
  XOR: (first, second) => first.xor(second),
  ANDN: (first, second) => first.and(second.not()),
  ORN: (first, second) => first.or(second.not()),
  XNOR: (first, second) => first.xor(second).not(),
  SLL: (first, second) => first.shiftLeft(countOf(second)),
  SRL: (first, second) => first.shiftRight(countOf(second), false),
  SRA: (first, second) => first.shiftRight(countOf(second), true),
  ROR: (first, second) => first.rotateRight(countOf(second)),
  ROL: (first, second) => first.rotateRight(countOf(second.negated())),
  SLT: (first, second) => first.lessThan(second, true).resize(64),
  SLTU: (first, second) => first.lessThan(second, false).resize(64),
  MUL: (first, second) => first.times(second),
  MULH: (first, second) => high(first, second, [true, true]),
  MULHSU: (first, second) => high(first, second, [true, false]),
  MULHU: (first, second) => high(first, second, [false, false]),
  DIV: (first, second) => quotient(first, second, true),
  DIVU: (first, second) => quotient(first, second, false),
  REM: (first, second) => first.minus(quotient(first, second, true).times(second)),
  REMU: (first, second) => first.minus(quotient(first, second, false).times(second)),
  MIN: (first, second) => first.lessThan(second, true).select(first, second),
  MINU: (first, second) => first.lessThan(second, false).select(first, second),
  MAX: (first, second) => first.lessThan(second, true).select(second, first),
  MAXU: (first, second) => first.lessThan(second, false).select(second, first),
  BSET: (first, second, cpu) => first.or(bitAt(second, cpu)),
  BCLR: (first, second, cpu) => first.and(bitAt(second, cpu).not()),
  BINV: (first, second, cpu) => first.xor(bitAt(second, cpu)),
  BEXT: (first, second) => first.shiftRight(countOf(second), false).and(1),
  CZERO_EQZ: (first, second) => second.equals(0).not().select(first, 0),
  CZERO_NEZ: (first, second) => second.equals(0).select(first, 0),
};

const FLAGGED: Record<string, Parameters<Execution['flagsConcern']>[0] | undefined> = {
  ADD: 'add',
  SUB: 'subtract',
  MUL: 'multiply',
  OR: 'or',
  SLL: 'shift left',
  SRL: 'shift right',
  SRA: 'shift right',
};
const WIDTHS: Record<string, number> = { B: 8, H: 16, W: 32, D: 64 };

const lowPart = (address: Bits) => address.slice(0, 12).resize(64, true);

/** An immediate of twelve bits, or `%lo` of a symbol. */
function signedOffset(cpu: Execution, index: number): Bits {
  if (cpu.kindOf(index) === 'symbol') return lowPart(cpu.symbol(index, 'riscv-lo'));
  return cpu.constant(cpu.immediate(index, -2048, 2047), 64);
}

function upperPart(cpu: Execution): Bits {
  if (cpu.kindOf(1) !== 'symbol')
    return cpu.constant(cpu.immediate(1, 0, 0xfffff) << 12n, 32).resize(64, true);
  const address = cpu.symbol(1, 'riscv-hi');
  return address.minus(lowPart(address));
}

const families: Family[] = [
  [
    new RegExp(`^(${Object.keys(OPERATIONS).join('|')})(I?)(U?)(W?)$`),
    (cpu, name, isImmediate, unsigned, isWord) => {
      const width = isWord ? 32 : 64;
      const isCount = /^(S[LR][LA]|RO|B)/.test(name);
      const operation = OPERATIONS[name + unsigned] ?? cpu.refuse();
      const first = cpu.read(1, width);
      const second = !isImmediate
        ? cpu.read(2, width)
        : isCount
          ? cpu.constant(cpu.immediate(2, 0, width - 1), width)
          : signedOffset(cpu, 2).resize(width);
      const flagged = FLAGGED[name];
      if (flagged) cpu.flagsConcern(flagged, first, isCount ? countOf(second) : second);
      cpu.write(0, operation(first, second, cpu).resize(64, true));
    },
  ],
  [
    /^(?:SH([123])ADD|ADD(?=_))(_UW)?$/,
    (cpu, count, isWord) =>
      cpu.write(
        0,
        cpu
          .read(1, isWord ? 32 : 64)
          .resize(64)
          .shiftLeft(Number(count))
          .plus(cpu.read(2, 64)),
      ),
  ],
  [
    /^SLLI_UW$/,
    (cpu) =>
      cpu.write(
        0,
        cpu
          .read(1, 32)
          .resize(64)
          .shiftLeft(cpu.immediate(2, 0, 63)),
      ),
  ],
  [
    /^([SZ])EXT_([BH])(?:_RV64)?$/,
    (cpu, kind, size) => cpu.write(0, cpu.read(1, WIDTHS[size]).resize(64, kind === 'S')),
  ],
  [
    /^(CLZ|CTZ|CPOP)(W?)$/,
    (cpu, name, isWord) => {
      const value = cpu.read(1, isWord ? 32 : 64);
      const count =
        name === 'CPOP' ? value.countOnes() : (name === 'CLZ' ? value : value.reverse(1)).leadingZeros();
      cpu.write(0, count.resize(64));
    },
  ],
  [/^REV8_RV64$/, (cpu) => cpu.write(0, cpu.read(1, 64).reverse(8))],
  [/^LUI$/, (cpu) => cpu.write(0, upperPart(cpu))],
  [/^PseudoMovAddr$/, (cpu) => cpu.write(0, upperPart(cpu).plus(signedOffset(cpu, 2)))],
  [/^PseudoLLA$/, (cpu) => cpu.write(0, cpu.symbol(1))],
  [/^PseudoMovImm$/, (cpu) => cpu.write(0, cpu.constant(cpu.immediate(1, -(2n ** 63n), 2n ** 63n - 1n), 64))],
  [
    /^B(EQ|NE|LT|GE)(U?)$/,
    (cpu, test, unsigned) => {
      const [first, second] = [cpu.read(0, 64), cpu.read(1, 64)];
      const holds = test === 'EQ' || test === 'NE' ? first.equals(second) : first.lessThan(second, !unsigned);
      cpu.branchIf(test.endsWith('E') ? holds.not() : holds);
    },
  ],
  [
    /^(F?)([LS])([BHWD])(U?)$/,
    (cpu, isFloat, direction, size, unsigned) => {
      const [address, width] = [cpu.read(1, 64).plus(signedOffset(cpu, 2)), WIDTHS[size]];
      if (direction === 'S') cpu.store(address, cpu.read(0, width));
      else cpu.write(0, cpu.load(address, width).resize(isFloat ? width : 64, !unsigned));
    },
  ],
];

export const semantics: Semantics = {
  families,
  argumentRegisters: ['x10', 'x11', 'x12', 'x13', 'x14', 'x15', 'x16', 'x17'],
};
