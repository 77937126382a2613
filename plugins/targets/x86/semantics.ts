// What x86-64's scalar integer instructions compute.

import type { Bits, Execution, Family, Semantics } from 'mirpipe/target';
import { Code } from './branches';

/** The status flags, by their positions in `$eflags`. */
const POSITIONS = { carry: 0, parity: 2, adjust: 4, zero: 6, sign: 7, overflow: 11 };
type Flags = Partial<Record<keyof typeof POSITIONS, Bits>>;

/** Flags that are not given are undefined. So are those that the hardware keeps, since MIR says that all are written. */
function setFlags(cpu: Execution, flags: Flags): void {
  let packed: Bits | undefined;
  for (const [name, position] of Object.entries(POSITIONS)) {
    const flag = flags[name as keyof Flags] ?? cpu.undefined(1);
    packed = packed ? flag.concat(packed.resize(position)) : flag;
  }
  cpu.write('eflags', packed as Bits);
}

const flag = (cpu: Execution, name: keyof Flags) => cpu.read('eflags', 12).bit(POSITIONS[name]);

function flagsOf(result: Bits): Flags {
  let parity = result.bit(0).not();
  for (let at = 1; at < 8; at++) parity = parity.xor(result.bit(at));
  return { zero: result.equals(0), sign: result.sign(), parity };
}

function holds(cpu: Execution, code: number): Bits {
  const [overflow, carry, zero, sign, parity] = (
    ['overflow', 'carry', 'zero', 'sign', 'parity'] as const
  ).map((name) => flag(cpu, name));
  const less = sign.xor(overflow);
  const tests = [
    overflow,
    carry,
    zero,
    carry.or(zero),
    sign,
    parity,
    less,
    less.or(zero),
    zero.not().or(parity),
  ];
  return tests[code >> 1].xor(code & 1);
}

/** Takes an instruction's operands in order, by the letters of its form: `r`, `m` or `i`. */
class Operands {
  private next: number;
  /** Set if the result goes to memory. */
  private destination: Bits | undefined = undefined;

  constructor(
    private readonly cpu: Execution,
    private readonly width: number,
    hasRegisterResult: boolean,
  ) {
    this.next = Number(hasRegisterResult);
  }

  take(letter: string, width = this.width): Bits {
    if (letter === 'r') return this.cpu.read(this.next++, width);
    if (letter === 'm') return this.cpu.load(this.address(), width);
    // At most 32 bits are encoded, and an `i8` form has 8. They may be written with or without a sign, unless they are extended.
    const encoded = letter === 'i8' ? 8 : letter === 'i64' ? 64 : Math.min(width, 32);
    if (this.cpu.kindOf(this.next) === 'symbol' && encoded >= 32)
      return this.cpu.symbol(this.next++).resize(width);
    const half = 1n << BigInt(encoded - 1);
    return this.cpu.constant(
      this.cpu.immediate(this.next++, -half, (encoded < width ? half : 2n * half) - 1n),
      width,
    );
  }

  number(least: number, most: number): number {
    return Number(this.cpu.immediate(this.next++, least, most));
  }

  /** A base, a scale, an index, a displacement and a segment. */
  address(): Bits {
    const { cpu } = this;
    const start = this.next;
    const isRelative = cpu.isRegister(start, 'rip');
    const register = (at: number) => (cpu.kindOf(at) === 'absent' ? cpu.constant(0, 64) : cpu.read(at, 64));
    const scale = cpu.immediate(start + 1, 1, 8);
    if (scale & (scale - 1n) || cpu.kindOf(start + 4) !== 'absent') cpu.refuse();
    this.next = start + 3;
    const displacement = isRelative ? cpu.symbol(start + 3) : this.take('i', 64).plus(register(start));
    this.next = start + 5;
    const address = displacement.plus(register(start + 2).times(scale));
    if (start === 0) this.destination = address;
    return address;
  }

  put(result: Bits): void {
    if (this.destination) this.cpu.store(this.destination, result);
    else this.cpu.write(0, result);
  }
}

type Computed = [result: Bits, flags: Flags];

function add(first: Bits, second: Bits, carryIn?: Bits): Computed {
  const result = first.plus(second).plus(carryIn?.resize(first.width) ?? 0);
  const wraps = result.lessThan(first, false);
  const carry = carryIn ? wraps.or(carryIn.and(result.equals(first))) : wraps;
  const overflow = first.xor(result).and(second.xor(result)).sign();
  return [result, { ...flagsOf(result), carry, overflow, adjust: first.xor(second).xor(result).bit(4) }];
}

function subtract(first: Bits, second: Bits, borrow?: Bits): Computed {
  const result = first.minus(second).minus(borrow?.resize(first.width) ?? 0);
  const isLess = (isSigned: boolean) =>
    first.lessThan(second, isSigned).or(borrow?.and(first.equals(second)) ?? 0);
  const overflow = isLess(true).xor(result.sign());
  const adjust = first.xor(second).xor(result).bit(4);
  return [result, { ...flagsOf(result), carry: isLess(false), overflow, adjust }];
}

function logic(cpu: Execution, result: Bits): Computed {
  const clear = cpu.constant(0, 1);
  return [result, { ...flagsOf(result), carry: clear, overflow: clear }];
}

function multiply(first: Bits, second: Bits, isSigned: boolean): [...Computed, high: Bits] {
  const { width } = first;
  const product = first.resize(2 * width, isSigned).times(second.resize(2 * width, isSigned));
  const low = first.times(second);
  const overflow = product.equals(low.resize(2 * width, isSigned)).not();
  return [low, { carry: overflow, overflow }, product.slice(width, width)];
}

function binary(cpu: Execution, name: string, first: Bits, second: Bits): Computed {
  if (name === 'ADD' || name === 'SUB' || name === 'OR')
    cpu.flagsConcern(({ ADD: 'add', SUB: 'subtract', OR: 'or' } as const)[name], first, second);
  const carry = name === 'ADC' || name === 'SBB' ? flag(cpu, 'carry') : undefined;
  if (name === 'ADD' || name === 'ADC') return add(first, second, carry);
  if (name === 'SUB' || name === 'SBB' || name === 'CMP') return subtract(first, second, carry);
  return logic(
    cpu,
    name === 'OR' ? first.or(second) : name === 'XOR' ? first.xor(second) : first.and(second),
  );
}

const maskCount = (count: Bits, width: number) => count.resize(width).and(width === 64 ? 63 : 31);

function shifted(cpu: Execution, name: string, value: Bits, count: Bits): Bits {
  const { width } = value;
  if (name.startsWith('RO'))
    return value.rotateRight((name === 'ROL' ? count.negated() : count).and(width - 1));
  cpu.flagsConcern(name === 'SHL' ? 'shift left' : 'shift right', value, count);
  return name === 'SHL' ? value.shiftLeft(count) : value.shiftRight(count, name === 'SAR');
}

function shiftFlags(cpu: Execution, name: string, value: Bits, result: Bits, count: number): Flags {
  const { width } = value;
  if (count === 0 || count >= width) return {};
  const isLeft = name.endsWith('L');
  const carry = value.bit(isLeft ? width - count : count - 1);
  const overflow = count === 1 ? value.sign().xor(result.sign()) : cpu.undefined(1);
  return { ...(name.startsWith('RO') ? {} : flagsOf(result)), carry, overflow };
}

/** The registers that hold the low and high halves of a double-width value. */
const HALVES: Record<string, [string, string]> = { 16: ['ax', 'dx'], 32: ['eax', 'edx'], 64: ['rax', 'rdx'] };
const WIDTH = '(8|16|32|64)';
const IMMEDIATE = '(?:(i8)|(i)(?:32)?)';

/** A family whose pattern has a name, a width and the letters of a form. The result is the first operand. */
function family(
  pattern: string,
  execute: (cpu: Execution, operands: Operands, name: string, form: string[], width: number) => void,
): Family {
  return [
    new RegExp(`^${pattern}$`),
    (cpu, name, width, ...letters) => {
      const form = letters.filter(Boolean);
      const isInPlace = form[0] === 'm' || /^(CMP|TEST|BT)$/.test(name);
      execute(cpu, new Operands(cpu, Number(width), !isInPlace), name, form, Number(width));
    },
  ];
}

const families: Family[] = [
  family(`(MOV)(64)(r)(i)`, (_, operands) => operands.put(operands.take('i64'))),
  family(`(MOV)${WIDTH}([rm])([rmi])(?:32|_REV|_NOREX)?`, (_, operands, __, [to, from]) => {
    if (to === 'm') operands.address();
    operands.put(operands.take(from));
  }),
  [/^MOV32ri64$/, (cpu) => cpu.write(0, new Operands(cpu, 32, true).take('i').resize(64))],
  [
    /^MOV32r(0|1|_1)$/,
    (cpu, value) => {
      cpu.write(0, cpu.constant(Number(value.replace('_', '-')), 32));
      setFlags(cpu, value === '0' ? logic(cpu, cpu.constant(0, 32))[1] : {});
    },
  ],
  family(`MOV([SZ])X${WIDTH}(r)([rm])(8|16|32)(?:_NOREX)?`, (_, operands, name, [, from, narrow], width) =>
    operands.put(operands.take(from, Math.min(width, Number(narrow))).resize(width, name === 'S')),
  ),
  family('(LEA)(?:64_)?(32|64)(r)', (cpu, operands, _, __, width) =>
    cpu.write(0, operands.address().resize(width)),
  ),
  family(
    `(AD[DC]|SUB|SBB|AND|X?OR|CMP|TEST)${WIDTH}([rm])(?:([rm])|${IMMEDIATE})(?:_REV)?`,
    (cpu, operands, name, [first, second]) => {
      const [result, flags] = binary(cpu, name, operands.take(first), operands.take(second));
      if (name !== 'CMP' && name !== 'TEST') operands.put(result);
      setFlags(cpu, flags);
    },
  ),
  // These become `ADD`, `LEA` or `OR`, so the inputs must have no bit in common.
  family(`(ADD)${WIDTH}(r)([ri])(?:32)?_DB`, (cpu, operands, _, [, second], width) => {
    const [one, other] = [operands.take('r'), operands.take(second)];
    operands.put(one.and(other).equals(0).select(one.plus(other), cpu.undefined(width)));
    setFlags(cpu, {});
  }),
  family(`(INC|DEC|NEG|NOT)${WIDTH}([rm])`, (cpu, operands, name, [form], width) => {
    const value = operands.take(form);
    if (name === 'NOT') return operands.put(value.not());
    const [result, flags] =
      name === 'NEG'
        ? binary(cpu, 'SUB', cpu.constant(0, width), value)
        : binary(cpu, name === 'INC' ? 'ADD' : 'SUB', value, cpu.constant(1, width));
    operands.put(result);
    setFlags(cpu, name === 'NEG' ? flags : { ...flags, carry: undefined });
  }),
  family(`(IMUL)${WIDTH}(r)([rm])${IMMEDIATE}?`, (cpu, operands, _, form) => {
    const [first, second] = form.slice(-2).map((letter) => operands.take(letter));
    cpu.flagsConcern('multiply', first, second);
    const [result, flags] = multiply(first, second, true);
    operands.put(result);
    setFlags(cpu, flags);
  }),
  [
    /^(I?)(MUL|DIV)(16|32|64)([rm])$/,
    (cpu, signed, name, size, form) => {
      const [width, isSigned, [low, high]] = [Number(size), signed === 'I', HALVES[size]];
      const value = new Operands(cpu, width, false).take(form);
      const [first, flags, second] =
        name === 'MUL'
          ? multiply(cpu.read(low, width), value, isSigned)
          : divide(cpu.read(high, width).concat(cpu.read(low, width)), value, isSigned);
      cpu.write(low, first);
      cpu.write(high, second);
      setFlags(cpu, flags);
    },
  ],
  [
    /^(CWD|CDQ|CQO)$/,
    (cpu, name) => {
      const width = { CWD: 16, CDQ: 32 }[name] ?? 64;
      const [low, high] = HALVES[width];
      cpu.write(low, cpu.read(low, width));
      cpu.write(high, cpu.read(low, width).shiftRight(width - 1, true));
    },
  ],
  family(`(SH[LR]|SAR|RO[LR])${WIDTH}([rm])(i|1|CL)`, (cpu, operands, name, [form, by], width) => {
    const value = operands.take(form);
    const known = by === 'i' ? operands.number(-128, 255) & (width === 64 ? 63 : 31) : by === '1' ? 1 : 0;
    const result = shifted(
      cpu,
      name,
      value,
      by === 'CL' ? maskCount(cpu.read('cl', 8), width) : cpu.constant(known, width),
    );
    operands.put(result);
    setFlags(cpu, shiftFlags(cpu, name, value, result, known));
  }),
  [
    /^(SH[LR]|SAR|ROR)X(32|64)(?:r([rm])|([rm])i)$/,
    (cpu, name, size, form, immediateForm) => {
      const width = Number(size);
      const operands = new Operands(cpu, width, true);
      const value = operands.take(form || immediateForm);
      operands.put(shifted(cpu, name, value, maskCount(operands.take(form ? 'r' : 'i', 8), width)));
    },
  ],
  family(`(CMOV)${WIDTH}(r)([rm])`, (cpu, operands, _, form) => {
    const [otherwise, chosen] = form.map((letter) => operands.take(letter));
    operands.put(holds(cpu, operands.number(0, 15)).select(chosen, otherwise));
  }),
  [
    /^SETCC([rm])$/,
    (cpu, form) => {
      const operands = new Operands(cpu, 8, form === 'r');
      if (form === 'm') operands.address();
      operands.put(holds(cpu, operands.number(0, 15)).resize(8));
    },
  ],
  family('(SETB_C)(32|64)(r)', (cpu, operands, _, __, width) => {
    const zero = cpu.constant(0, width);
    const [result, flags] = binary(cpu, 'SBB', zero, zero);
    operands.put(result);
    setFlags(cpu, flags);
  }),
  [/^JCC_1$/, (cpu) => cpu.branchIf(holds(cpu, Number(cpu.immediate(0, 0, Code.equalAndNoParity))))],
  family('(BT[SRC]?)(16|32|64)(r)(r|i8)', (cpu, operands, name, [, by], width) => {
    const value = operands.take('r');
    const position = operands.take(by).and(width - 1);
    const mask = cpu.constant(1, width).shiftLeft(position);
    if (name !== 'BT')
      operands.put(
        name === 'BTS' ? value.or(mask) : name === 'BTC' ? value.xor(mask) : value.and(mask.not()),
      );
    setFlags(cpu, { carry: value.shiftRight(position, false).bit(0) });
  }),
  family('(ANDN)(32|64)(r)([rm])', (cpu, operands, _, [, second]) => {
    const [result, flags] = logic(cpu, operands.take('r').not().and(operands.take(second)));
    operands.put(result);
    setFlags(cpu, { ...flags, parity: undefined });
  }),
  family('(BLSR|BLSI|BLSMSK)(32|64)(r)([rm])', (cpu, operands, name, [, from]) => {
    const value = operands.take(from);
    const other = name === 'BLSI' ? value.negated() : value.minus(1);
    const [result, flags] = logic(cpu, name === 'BLSMSK' ? value.xor(other) : value.and(other));
    operands.put(result);
    setFlags(cpu, { ...flags, parity: undefined, carry: value.equals(0).xor(Number(name === 'BLSI')) });
  }),
  family('(POPCNT|[LT]ZCNT)(16|32|64)(r)([rm])', (cpu, operands, name, [, from]) => {
    const value = operands.take(from);
    const result =
      name === 'POPCNT' ? value.countOnes() : (name === 'LZCNT' ? value : value.reverse(1)).leadingZeros();
    const clear = cpu.constant(0, 1);
    operands.put(result);
    if (name !== 'POPCNT') return setFlags(cpu, { carry: value.equals(0), zero: result.equals(0) });
    setFlags(cpu, { zero: value.equals(0), carry: clear, overflow: clear, sign: clear, parity: clear });
  }),
  family('(BSWAP)(32|64)(r)', (_, operands) => operands.put(operands.take('r').reverse(8))),
  [
    /^(PUSH|POP)64r$/,
    (cpu, name) => {
      const top = cpu.read('rsp', 64);
      if (cpu.isRegister(0, 'rsp')) cpu.refuse();
      if (name === 'PUSH') cpu.store(top.minus(8), cpu.read(0, 64));
      else cpu.write(0, cpu.load(top, 64));
      cpu.write('rsp', top.plus(name === 'PUSH' ? -8 : 8));
    },
  ],
];

/** Where the quotient does not fit, the instruction traps. */
function divide(dividend: Bits, divisor: Bits, isSigned: boolean): [...Computed, remainder: Bits] {
  const { width } = divisor;
  const quotient = dividend.dividedBy(divisor.resize(2 * width, isSigned), isSigned).resize(width);
  return [quotient, {}, dividend.resize(width).minus(quotient.times(divisor))];
}

export const SYSTEM_V: Semantics = { families, argumentRegisters: ['rdi', 'rsi', 'rdx', 'rcx', 'r8', 'r9'] };
export const WINDOWS: Semantics = { families, argumentRegisters: ['rcx', 'rdx', 'r8', 'r9'] };
