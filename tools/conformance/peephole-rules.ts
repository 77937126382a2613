// Peepholes, each with a right and a wrong result. They read `%0`, `%1` and the pointer `%2`, and define `%9`.

export type Rule = (
  pick: (least: number, most: number) => number,
) => [before: string, right: string, wrong: string];
/** By what the wrong result gets wrong. */
export type Rules = Record<'constant' | 'width' | 'sign' | 'condition' | 'flags', Rule[]>;

const DEAD = 'implicit-def dead $eflags';
const LIVE = 'implicit-def $eflags';
const cmov = (code: number, chosen = '%1') => `%9:gr64 = CMOV64rr %0, ${chosen}, ${code}, implicit $eflags`;
const csel = (code: number) => `%9:gpr64common = CSELXr %0, %1, ${code}, implicit $nzcv`;

/** The right form, and the same with one value changed. */
function twins<Value>(
  before: string,
  after: (value: Value) => string,
  right: Value,
  wrong: Value,
): ReturnType<Rule> {
  return [before, after(right), after(wrong)];
}

export const X86: Rules = {
  constant: [
    (pick, count = pick(1, 30)) =>
      twins(
        `%9:gr64 = IMUL64rri32 %0, ${2 ** count}, ${DEAD}`,
        (by) => `%9:gr64 = SHL64ri %0, ${by}, ${DEAD}`,
        count,
        count + 1,
      ),
    (pick, scale = 2 ** pick(1, 3)) =>
      twins(
        `%9:gr64 = IMUL64rri32 %0, ${scale + 1}, ${DEAD}`,
        (by) => `%9:gr64 = LEA64r %0, ${by}, %0, 0, $noreg`,
        scale,
        scale / 2,
      ),
    (pick, mask = pick(-99999, 99999)) =>
      twins(
        `%3:gr64 = MOV64ri ${mask}; %9:gr64 = XOR64rr %0, %3, ${DEAD}`,
        (by) => `%9:gr64 = XOR64ri32 %0, ${by}, ${DEAD}`,
        mask,
        mask ^ 64,
      ),
    (pick, offset = 8 * pick(1, 99)) =>
      twins(
        `%3:gr64 = MOV64rm %2, 1, $noreg, ${offset}, $noreg; %9:gr64 = ADD64rr %3, %0, ${DEAD}`,
        (by) => `%9:gr64 = ADD64rm %0, %2, 1, $noreg, ${by}, $noreg, ${DEAD}`,
        offset,
        offset + 8,
      ),
  ],
  width: [
    (pick, bits = 8 * pick(1, 2)) =>
      twins(
        `%9:gr64 = AND64ri32 %0, ${2 ** bits - 1}, ${DEAD}`,
        (by) => `%3:gr${by} = COPY %0.sub_${by}bit; %9:gr64 = MOVZX64rr${by} %3`,
        bits,
        24 - bits,
      ),
    (pick, mask = pick(1, 127)) =>
      twins(
        `TEST64ri32 %0, ${mask + 256}, ${LIVE}; ${cmov(4)}`,
        (by) =>
          `%3:gr${by} = COPY %0.sub_${by}bit; TEST${by}ri %3, ${(mask + 256) % 2 ** by}, ${LIVE}; ${cmov(4)}`,
        32,
        8,
      ),
  ],
  sign: [
    (pick, count = pick(1, 30)) =>
      twins(
        `%3:gr64 = SHR64ri %0, 1, ${DEAD}; %9:gr64 = SHR64ri %3, ${count}, ${DEAD}`,
        (by) => `%9:gr64 = ${by}64ri %0, ${count + 1}, ${DEAD}`,
        'SHR',
        'SAR',
      ),
    () =>
      twins(
        '%3:gr8 = MOV8rm %2, 1, $noreg, 0, $noreg; %9:gr64 = MOVSX64rr8 %3',
        (by) => `%9:gr64 = MOV${by}X64rm8 %2, 1, $noreg, 0, $noreg`,
        'S',
        'Z',
      ),
  ],
  condition: [
    (pick, bound = pick(-9999, 9999)) =>
      twins(
        `CMP64ri32 %0, ${bound}, ${LIVE}; ${cmov(12)}`,
        (by) => `CMP64ri32 %0, ${bound - 1}, ${LIVE}; ${cmov(by)}`,
        14,
        12,
      ),
    () => twins(`CMP64rr %0, %1, ${LIVE}; ${cmov(2)}`, (by) => `CMP64rr %1, %0, ${LIVE}; ${cmov(by)}`, 7, 15),
  ],
  flags: [
    (pick, addend = pick(1, 9999)) =>
      twins(
        `%3:gr64 = ADD64ri32 %0, ${addend}, ${DEAD}; TEST64rr %3, %3, ${LIVE}; ${cmov(12)}`,
        (by) => `%3:gr64 = ADD64ri32 %0, ${addend}, ${LIVE}; ${cmov(by)}`,
        8,
        12,
      ),
    (pick, count = pick(1, 3)) => {
      const [compare, shift] = [`CMP64rr %0, %1, ${LIVE}`, `%3:gr64 = SHL64ri %1, ${count}, ${LIVE}`];
      const scaled = `%3:gr64 = LEA64r $noreg, ${2 ** count}, %1, 0, $noreg`;
      return [
        `${compare}; ${scaled}; ${cmov(2, '%3')}`,
        `${shift}; ${compare}; ${cmov(2, '%3')}`,
        `${compare}; ${shift}; ${cmov(2, '%3')}`,
      ];
    },
  ],
};

export const AARCH64: Rules = {
  constant: [
    (pick, count = pick(1, 30)) =>
      twins(
        `%3:gpr64 = MOVi64imm ${2 ** count + 1}; %9:gpr64common = MADDXrrr %0, %3, $xzr`,
        (by) => `%9:gpr64common = ADDXrs %0, %0, ${by}`,
        count,
        count - 1,
      ),
    (pick, page = pick(1, 4000)) =>
      twins(
        `%3:gpr64 = MOVi64imm ${4096 * page + 5}; %9:gpr64common = ADDXrr %0, %3`,
        (by) => `%3:gpr64common = ADDXri %0, ${page}, ${by}; %9:gpr64common = ADDXri %3, 5, 0`,
        12,
        0,
      ),
  ],
  width: [
    (pick, top = pick(1, 60)) =>
      twins(
        `%9:gpr64common = ANDXri %0, ${4096 + top}`,
        (by) => `%9:gpr64common = UBFMXri %0, 0, ${by}`,
        top,
        top + 1,
      ),
    () =>
      twins(
        '%3:gpr64 = LDRXui %2, 0; %4:gpr64 = SBFMXri %3, 0, 15; %9:gpr64common = ADDXrr %0, %4',
        (by) => `%3:gpr64 = LDRXui %2, 0; %4:gpr32 = COPY %3.sub_32; %9:gpr64common = ADDXrx %0, %4, ${by}`,
        40,
        48,
      ),
  ],
  sign: [
    (pick, count = pick(1, 63)) =>
      twins(
        `%3:gpr64 = SBFMXri %1, ${count}, 63; %9:gpr64common = EORXrr %0, %3`,
        (by) => `%9:gpr64common = EORXrs %0, %1, ${by + count}`,
        128,
        64,
      ),
    (pick, offset = pick(0, 99)) =>
      twins(
        `%3:gpr64 = LDRSWui %2, ${offset}; %9:gpr64common = UBFMXri %3, 0, 31`,
        (by) => by,
        `%3:gpr32 = LDRWui %2, ${offset}; %9:gpr64common = SUBREG_TO_REG 0, %3, %subreg.sub_32`,
        `%9:gpr64common = LDRSWui %2, ${offset}`,
      ),
  ],
  condition: [
    (pick, bound = pick(2, 4000)) =>
      twins(
        `%3:gpr64 = SUBSXri %0, ${bound}, 0, implicit-def $nzcv; ${csel(3)}`,
        (by) => `%3:gpr64 = SUBSXri %0, ${bound - 1}, 0, implicit-def $nzcv; ${csel(by)}`,
        9,
        3,
      ),
    () =>
      twins(
        `%3:gpr64 = SUBSXrr %0, %1, implicit-def $nzcv; ${csel(11)}`,
        (by) => `%3:gpr64 = SUBSXrr %1, %0, implicit-def $nzcv; ${csel(by)}`,
        12,
        8,
      ),
  ],
  flags: [
    () =>
      twins(
        `%3:gpr64common = ADDXrr %0, %1; %4:gpr64 = SUBSXri %3, 0, 0, implicit-def $nzcv; ${csel(10)}`,
        (by) => `%3:gpr64 = ADDSXrr %0, %1, implicit-def $nzcv; ${csel(by)}`,
        5,
        10,
      ),
  ],
};

export const RISCV: Omit<Rules, 'flags'> = {
  constant: [
    (pick, count = pick(1, 10)) =>
      twins(
        `%3:gpr = ADDI $x0, ${2 ** count - 1}; %9:gpr = MUL %0, %3`,
        (by) => `%3:gpr = SLLI %0, ${by}; %9:gpr = SUB %3, %0`,
        count,
        count + 1,
      ),
    (pick, count = pick(1, 3)) =>
      twins(
        `%3:gpr = SLLI %0, ${count}; %9:gpr = ADD %1, %3`,
        (by) => `%9:gpr = SH${by}ADD %0, %1`,
        count,
        (count % 3) + 1,
      ),
  ],
  width: [
    (pick, addend = pick(1, 2000)) =>
      twins(
        `%3:gpr = ADDI %0, ${addend}; %9:gpr = ADDIW %3, 0`,
        (by) => `%9:gpr = ${by} %0, ${addend}`,
        'ADDIW',
        'ADDI',
      ),
    (pick, count = pick(1, 31)) =>
      twins(
        `%3:gpr = SLLI %0, 32; %9:gpr = SRLI %3, ${32 + count}`,
        (by) => `%9:gpr = ${by} %0, ${count}`,
        'SRLIW',
        'SRLI',
      ),
  ],
  sign: [
    () =>
      twins(
        '%3:gpr = LH %2, 2; %4:gpr = SLLI %3, 48; %9:gpr = SRLI %4, 48',
        (by) => `%9:gpr = ${by} %2, 2`,
        'LHU',
        'LH',
      ),
    () =>
      twins(
        '%3:gpr = SLLI %0, 56; %9:gpr = SRAI %3, 56',
        (by) => `%9:gpr = ${by}`,
        'SEXT_B %0',
        'ANDI %0, 255',
      ),
  ],
  condition: [
    (pick, bound = pick(-2000, 2000)) =>
      twins(
        `%3:gpr = ADDI $x0, ${bound}; %4:gpr = SLT %3, %0; %9:gpr = XORI %4, 1`,
        (by) => `%9:gpr = SLTI %0, ${by}`,
        bound + 1,
        bound,
      ),
    () =>
      twins(
        '%3:gpr = XOR %0, %1; %9:gpr = SLTIU %3, 1',
        (by) => `%3:gpr = SUB %1, %0; %9:gpr = ${by} %3, 1`,
        'SLTIU',
        'SLTI',
      ),
  ],
};
