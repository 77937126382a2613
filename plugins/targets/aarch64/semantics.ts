// What AArch64's scalar integer instructions compute.

import type { Bits, Execution, Family, Semantics } from 'mirpipe/target';

const widthOf = (letter: string) => (letter === 'X' ? 64 : 32);
const field = (cpu: Execution, index: number, most: number) => Number(cpu.immediate(index, 0, most));

/** The flags are four bits: negative, zero, carry and overflow, from the top. */
function flagsOf(result: Bits, carry: Bits, overflow: Bits): Bits {
  return result.sign().concat(result.equals(0)).concat(carry).concat(overflow);
}

function holds(cpu: Execution, index: number): Bits {
  const code = field(cpu, index, 15);
  const [overflow, carry, zero, negative] = [0, 1, 2, 3].map((at) => cpu.read('nzcv', 4).bit(at));
  const less = negative.xor(overflow);
  const tests = [
    zero,
    carry,
    negative,
    overflow,
    carry.not().or(zero).not(),
    less.not(),
    less.or(zero).not(),
  ];
  return code >= 14 ? cpu.constant(1, 1) : tests[code >> 1].xor(code & 1);
}

function add(first: Bits, second: Bits, carryIn?: Bits): [result: Bits, flags: Bits] {
  const result = first.plus(second).plus(carryIn?.resize(first.width) ?? 0);
  const carry = result.lessThan(first, false).or(carryIn?.and(result.equals(first)) ?? 0);
  return [result, flagsOf(result, carry, first.xor(result).and(second.xor(result)).sign())];
}

function subtract(first: Bits, second: Bits): [result: Bits, flags: Bits] {
  const result = first.minus(second);
  return [
    result,
    flagsOf(result, first.lessThan(second, false).not(), first.lessThan(second, true).xor(result.sign())),
  ];
}

/** The register at `index`, changed as the next operand says: the kind of shift is above a count of six bits. */
function shiftedRegister(cpu: Execution, index: number, width: number, kindCount: number): Bits {
  const modifier = field(cpu, index + 1, 64 * kindCount - 1);
  const [value, kind, count] = [cpu.read(index, width), modifier >> 6, modifier & 63];
  if (count >= width) cpu.refuse();
  return kind === 0
    ? value.shiftLeft(count)
    : kind === 3
      ? value.rotateRight(count)
      : value.shiftRight(count, kind === 2);
}

/** The same, for a kind of extension above a count of three bits. */
function extendedRegister(cpu: Execution, index: number, width: number): Bits {
  const modifier = field(cpu, index + 1, 63);
  if ((modifier & 7) > 4) cpu.refuse();
  const value = cpu.read(index, Math.min(width, 8 << ((modifier >> 3) & 3)));
  return value.resize(width, modifier >= 32).shiftLeft(modifier & 7);
}

/** A run of ones, rotated within an element, which is repeated. */
function logicalImmediate(cpu: Execution, index: number, width: number): Bits {
  const encoded = field(cpu, index, 8191);
  const size = 2 ** (31 - Math.clz32(((encoded >> 6) & 64) | (~encoded & 63)));
  const length = (encoded & (size - 1)) + 1;
  if (size < 2 || size > width || length === size) cpu.refuse();
  const element = cpu.constant((1n << BigInt(length)) - 1n, size).rotateRight((encoded >> 6) & (size - 1));
  let mask = element;
  while (mask.width < width) mask = mask.concat(element);
  return mask;
}

const withinPage = (address: Bits) => address.and(4095);
/** An immediate of twelve bits times `scale`, or the low bits of a symbol's address. */
function unsignedOffset(cpu: Execution, index: number, scale: number): Bits {
  if (cpu.kindOf(index) === 'symbol') return withinPage(cpu.symbol(index, 'aarch64-pageoff, aarch64-nc'));
  return cpu.constant(field(cpu, index, 4095) * scale, 64);
}

function secondInput(cpu: Execution, form: string, width: number): Bits {
  if (form === 'r') return cpu.read(2, width);
  if (form === 's') return shiftedRegister(cpu, 2, width, 3);
  // The form for a 64-bit register encodes no other extension.
  if (form === 'x64' && (field(cpu, 3, 63) & 24) !== 24) cpu.refuse();
  if (form !== 'i') return extendedRegister(cpu, 2, width);
  const count = field(cpu, 3, 12);
  return count % 12 === 0 ? unsignedOffset(cpu, 2, 1).shiftLeft(count).resize(width) : cpu.refuse();
}

const ACCESS_WIDTHS: Record<string, number> = { B: 8, H: 16, W: 32, X: 64, S: 32, D: 64 };

/** `data` is the suffix of a load or store, such as `BB`, `SHX` or `D`. Its register is the operand at `index`. */
function access(cpu: Execution, isLoad: boolean, data: string, index: number, address: Bits): void {
  const isSigned = /^S./.test(data);
  const width = ACCESS_WIDTHS[data[Number(isSigned)]];
  const held = data === 'SW' ? 64 : Math.max(32, ACCESS_WIDTHS[data[data.length - 1]]);
  if (isLoad) cpu.write(index, cpu.load(address, width).resize(held, isSigned));
  else cpu.store(address, cpu.read(index, width));
}

const bytesOf = (data: string) => ACCESS_WIDTHS[data[Number(/^S./.test(data))]] / 8;

const families: Family[] = [
  [
    /^(ADD|SUB)(S?)([WX])r([irsx]|x64)$/,
    (cpu, name, sets, size, form) => {
      const [first, second] = [cpu.read(1, widthOf(size)), secondInput(cpu, form, widthOf(size))];
      cpu.flagsConcern(name === 'ADD' ? 'add' : 'subtract', first, second);
      const [result, flags] = (name === 'ADD' ? add : subtract)(first, second);
      cpu.write(0, result);
      if (sets) cpu.write('nzcv', flags);
    },
  ],
  [
    /^(AD|SB)C(S?)([WX])r$/,
    (cpu, name, sets, size) => {
      const [first, second] = [1, 2].map((at) => cpu.read(at, widthOf(size)));
      const [result, flags] = add(first, name === 'AD' ? second : second.not(), cpu.read('nzcv', 4).bit(1));
      cpu.write(0, result);
      if (sets) cpu.write('nzcv', flags);
    },
  ],
  [
    /^(AND|BIC|OR[RN]|EO[RN])(S?)([WX])r([irs])$/,
    (cpu, name, sets, size, form) => {
      const width = widthOf(size);
      const first = cpu.read(1, width);
      const plain =
        form === 'i'
          ? logicalImmediate(cpu, 2, width)
          : form === 's'
            ? shiftedRegister(cpu, 2, width, 4)
            : cpu.read(2, width);
      const second = /[CN]$/.test(name) ? plain.not() : plain;
      if (name === 'ORR') cpu.flagsConcern('or', first, second);
      const result =
        name[0] === 'O' ? first.or(second) : name[0] === 'E' ? first.xor(second) : first.and(second);
      cpu.write(0, result);
      if (sets) cpu.write('nzcv', flagsOf(result, cpu.constant(0, 1), cpu.constant(0, 1)));
    },
  ],
  [
    /^MOVi(32|64)imm$/,
    (cpu, size) => cpu.write(0, cpu.constant(cpu.immediate(1, -(2n ** 63n), 2n ** 64n - 1n), Number(size))),
  ],
  [
    /^MOV([ZNK])([WX])i$/,
    (cpu, kind, size) => {
      const [width, index] = [widthOf(size), kind === 'K' ? 2 : 1];
      const count = field(cpu, index + 1, width - 16);
      if (count % 16 !== 0) cpu.refuse();
      const placed = cpu.constant(field(cpu, index, 65535), width).shiftLeft(count);
      const kept = kind === 'K' ? cpu.read(1, width).and(~(0xffffn << BigInt(count))) : 0;
      cpu.write(0, kind === 'N' ? placed.not() : placed.or(kept));
    },
  ],
  [
    /^([SU]?)BFM([WX])ri$/,
    (cpu, kind, size) => {
      const [width, source] = [widthOf(size), kind ? 1 : 2];
      const [rotation, top] = [1, 2].map((at) => field(cpu, source + at, width - 1));
      // The field is either brought down to bit 0, or taken from there and moved up.
      const [from, to] = top >= rotation ? [rotation, 0] : [0, width - rotation];
      const [value, length] = [cpu.read(source, width), top + 1 - from];
      if (kind)
        cpu.flagsConcern(to > 0 ? 'shift left' : 'shift right', value, cpu.constant(from + to, width));
      const extended =
        to + length === width && to > 0 ? value : value.slice(from, length).resize(width, kind === 'S');
      const kept = kind ? 0 : cpu.read(1, width).and(~(((1n << BigInt(length)) - 1n) << BigInt(to)));
      cpu.write(0, extended.shiftLeft(to).or(kept));
    },
  ],
  [
    /^EXTR([WX])rri$/,
    (cpu, size) => {
      const width = widthOf(size);
      cpu.write(
        0,
        cpu
          .read(1, width)
          .concat(cpu.read(2, width))
          .slice(field(cpu, 3, width - 1), width),
      );
    },
  ],
  [
    /^(LSL|LSR|ASR|ROR)V([WX])r$/,
    (cpu, name, size) => {
      const width = widthOf(size);
      const [value, count] = [cpu.read(1, width), cpu.read(2, width).and(width - 1)];
      cpu.flagsConcern(name === 'LSL' ? 'shift left' : 'shift right', value, count);
      cpu.write(
        0,
        name === 'LSL'
          ? value.shiftLeft(count)
          : name === 'ROR'
            ? value.rotateRight(count)
            : value.shiftRight(count, name === 'ASR'),
      );
    },
  ],
  [
    /^([SU]?)M(ADD|SUB)([WXL])rrr$/,
    (cpu, kind, name, size) => {
      const width = size === 'W' ? 32 : 64;
      const [first, second] = [1, 2].map((at) => cpu.read(at, widthOf(size)).resize(width, kind === 'S'));
      cpu.flagsConcern('multiply', first, second);
      cpu.write(0, cpu.read(3, width).plus(first.times(second).times(name === 'ADD' ? 1 : -1)));
    },
  ],
  [
    /^([SU])MULHrr$/,
    (cpu, kind) => {
      const [first, second] = [1, 2].map((at) => cpu.read(at, 64).resize(128, kind === 'S'));
      cpu.write(0, first.times(second).slice(64, 64));
    },
  ],
  [
    /^([SU])DIV([WX])r$/,
    (cpu, kind, size) => {
      const [first, second] = [1, 2].map((at) => cpu.read(at, widthOf(size)));
      cpu.write(
        0,
        second
          .equals(0)
          .not()
          .select(first.dividedBy(second, kind === 'S'), 0),
      );
    },
  ],
  [
    /^CS(EL|INC|INV|NEG)([WX])r$/,
    (cpu, name, size) => {
      const [chosen, other] = [1, 2].map((at) => cpu.read(at, widthOf(size)));
      const otherwise = { INC: other.plus(1), INV: other.not(), NEG: other.negated() }[name] ?? other;
      cpu.write(0, holds(cpu, 3).select(chosen, otherwise));
    },
  ],
  [
    /^CCM([PN])([WX])([ir])$/,
    (cpu, kind, size, form) => {
      const width = widthOf(size);
      const second = form === 'i' ? cpu.constant(field(cpu, 1, 31), width) : cpu.read(1, width);
      const [, flags] = (kind === 'P' ? subtract : add)(cpu.read(0, width), second);
      cpu.write('nzcv', holds(cpu, 3).select(flags, field(cpu, 2, 15)));
    },
  ],
  [
    /^(CLZ|RBIT|REV)([WX])r$/,
    (cpu, name, size) => {
      const value = cpu.read(1, widthOf(size));
      cpu.write(0, name === 'CLZ' ? value.leadingZeros() : value.reverse(name === 'REV' ? 8 : 1));
    },
  ],
  [
    /^(?:ADRP|(MOVaddr))$/,
    (cpu, isWhole) => {
      const page = cpu.symbol(1, 'aarch64-page');
      cpu.write(0, page.minus(withinPage(page)).plus(isWhole ? unsignedOffset(cpu, 2, 1) : 0));
    },
  ],
  [/^Bcc$/, (cpu) => cpu.branchIf(holds(cpu, 0))],
  [
    /^([CT])B(N?)Z([WX])$/,
    (cpu, kind, negation, size) => {
      const value = cpu.read(0, widthOf(size));
      const tested =
        kind === 'C' ? value : value.bit(Number(cpu.immediate(1, value.width - 32, value.width - 1)));
      cpu.branchIf(tested.equals(0).xor(negation.length));
    },
  ],
  [
    /^(LD|ST)U?R(BB|HH|S[BH][WX]|SW|[WXSD])(ui|i|ro[WX]|pre|post)$/,
    (cpu, direction, data, mode) => {
      const [isLoad, bytes] = [direction === 'LD', bytesOf(data)];
      if (mode === 'pre' || mode === 'post') {
        const moved = cpu.read(2, 64).plus(cpu.immediate(3, -256, 255));
        cpu.write(0, moved);
        return access(cpu, isLoad, data, 1, mode === 'pre' ? moved : cpu.read(2, 64));
      }
      const offset = mode.startsWith('ro')
        ? cpu
            .read(2, widthOf(mode[2]))
            .resize(64, field(cpu, 3, 1) === 1)
            .times(bytes ** field(cpu, 4, 1))
        : mode === 'ui'
          ? unsignedOffset(cpu, 2, bytes)
          : cpu.immediate(2, -256, 255);
      access(cpu, isLoad, data, 0, cpu.read(1, 64).plus(offset));
    },
  ],
  [
    /^(LD|ST)P(SW|[WXSD])(i|pre|post)$/,
    (cpu, direction, data, mode) => {
      const [first, bytes] = [mode === 'i' ? 0 : 1, bytesOf(data)];
      const base = cpu.read(first + 2, 64);
      const moved = base.plus(cpu.immediate(first + 3, -64, 63) * BigInt(bytes));
      if (mode !== 'i') cpu.write(0, moved);
      for (const half of [0, 1])
        access(
          cpu,
          direction === 'LD',
          data,
          first + half,
          (mode === 'post' ? base : moved).plus(half * bytes),
        );
    },
  ],
];

export const semantics: Semantics = {
  families,
  argumentRegisters: ['x0', 'x1', 'x2', 'x3', 'x4', 'x5', 'x6', 'x7'],
};
