import {
  defOf,
  type Instr,
  immediate,
  type MachineFunction,
  type Operand,
  type RegisterOperand,
  useOf,
  valueOperand,
} from 'mirpipe';
import { isSameOperand, RegisterFlag } from 'mirpipe/codegen';
import type { CheckingRules, FrameClobbers, Step } from 'mirpipe/target';

const COMPOUND = /^(LD|ST)(?:P(SW|[WSXDQ])(i|pre|post)|R(BB|HH|S[BH][WX]|SW|[BHWSXDQ])(pre|post))$/;
const SHIFTED = /^(ADDS?|SUBS?|ANDS?|BICS?|EON|EOR|ORN|ORR)[WX]rr$/;
const BYTES: Record<string, number> = { SW: 4, W: 4, S: 4, X: 8, D: 8, Q: 16 };
const PAGE = 4096;

function movedRegister(instr: Instr): RegisterOperand | undefined {
  switch (instr.opcode.name) {
    case 'FMOVSr':
    case 'FMOVDr':
    case 'FMOVWSr':
    case 'FMOVSWr':
    case 'FMOVXDr':
    case 'FMOVDXr':
      return instr.registerAt(1);
    case 'ORRv16i8':
      return isSameOperand(instr.operands[1], instr.operands[2]) && !instr.registerAt(2).isUndef
        ? instr.registerAt(1)
        : undefined;
    case 'ORRWrr':
    case 'ORRXrr':
    case 'ORRWrs':
    case 'ORRXrs': {
      const { reg } = instr.registerAt(1);
      return !reg.isVirtual && reg.isConstant && !instr.immediateAt(3) ? instr.registerAt(2) : undefined;
    }
    default:
      return undefined;
  }
}

function expand(instr: Instr): Step[] | undefined {
  const { name } = instr.opcode;
  const [first, second, third] = instr.operands;
  if (SHIFTED.test(name)) return [[name.replace(/rr$/, 'rs'), first, second, third, immediate(0)]];
  if (name === 'RET_ReallyLR')
    return [['RET', useOf(instr.fn.target.tables.register('lr'), RegisterFlag.undef)]];
  if (first?.kind !== 'register') return undefined;
  if (
    /^MOVaddr(JT|CP|BA|EXT)?$/.test(name) &&
    second.kind !== 'register' &&
    second.targetFlags === 'aarch64-page'
  )
    return [
      ['ADRP', first, second],
      ['ADDXri', first, useOf(first.reg), third, immediate(0)],
    ];
  if (name === 'LOADgot' && second.kind === 'global' && second.targetFlags === 'aarch64-got') {
    const entry = (flags: string) => valueOperand('global', second.value, second.offset, undefined, flags);
    return [
      ['ADRP', first, entry('aarch64-page, aarch64-got')],
      ['LDRXui', first, useOf(first.reg), entry('aarch64-pageoff, aarch64-got, aarch64-nc')],
    ];
  }
  return split(instr) ?? widenIndex(instr);
}

/** An unsigned word as an index is the same as that word in a wide register. */
function widenIndex(instr: Instr): Step[] | undefined {
  const { opcode, operands, fn } = instr;
  const low = fn.target.tables.findSubRegister('sub_32');
  if (!/^(LD|ST)R\w+roW$/.test(opcode.name) || instr.immediateAt(3) !== 0 || !low) return undefined;
  const index = fn.createRegister(fn.target.tables.regClass('gpr64'));
  return [
    ['ORRWrr', defOf(index, RegisterFlag.undef, low), useOf(fn.target.tables.register('wzr')), operands[2]],
    [opcode.name.replace(/W$/, 'X'), operands[0], operands[1], useOf(index), operands[3], operands[4]],
  ];
}

/** A pair as two accesses, and an update of the base as an addition. */
function split(instr: Instr): Step[] | undefined {
  const { opcode, fn } = instr;
  const [, direction, paired, pairMode, single, singleMode] = COMPOUND.exec(opcode.name) ?? [];
  if (!direction) return undefined;
  const mode = pairMode ?? singleMode;
  const operands = instr.operands.slice(0, opcode.operands.length);
  const written = instr.immediateAt(operands.length - 1);
  const limit = paired ? 64 : 256;
  if (written === undefined || written < -limit || written >= limit) return undefined;
  const size = paired ? BYTES[paired] : 1;
  const base = operands[operands.length - 2];
  const values = operands.slice(mode === 'i' ? 0 : 1, -2);
  // The hardware does not say what comes of writing one register twice.
  const results = instr.defs.filter(({ isImplicit }) => !isImplicit).map(({ reg }) => reg);
  const clashes = results.some((reg, at) =>
    results.some(
      (other, otherAt) => at < otherAt && !reg.isVirtual && !other.isVirtual && reg.overlaps(other),
    ),
  );
  if (clashes) return undefined;
  const plus = (result: Operand, from: Operand, bytes: number): Step => [
    bytes < 0 ? 'SUBXri' : 'ADDXri',
    result,
    from,
    immediate(Math.abs(bytes)),
    immediate(0),
  ];
  // A load may overwrite the base.
  const address = fn.createRegister(fn.target.tables.regClass('gpr64sp'));
  const start = plus(defOf(address), base, mode === 'post' ? 0 : written * size);
  const accesses = values.map(
    (value, at): Step => [`${direction}UR${paired ?? single}i`, value, useOf(address), immediate(at * size)],
  );
  if (mode === 'i') return [start, ...accesses];
  return [start, ...accesses, plus(operands[0], useOf(address), mode === 'post' ? written * size : 0)];
}

function frameClobbers({ ir, frame, target: { subtarget } }: MachineFunction): FrameClobbers {
  if (subtarget.isWindows) return { whyFixed: "Windows' unwind tables want the prologue first" };
  const probes = ir?.has('probe-stack') || ir?.module.flag('probe-stack') !== undefined;
  const realigns = ir?.has('stackrealign') || frame.facts.maxAlignment > 16;
  const usesVeneerRegisters =
    subtarget.has('sme') || ir?.parameters.some((parameter) => /\bswiftasync\b/.test(parameter));
  const size = frame.objects.reduce((sum, object) => sum + object.size, 0);
  return {
    // Up to four pages are probed with no loop, and so with no comparison.
    surely: probes && !ir?.has('stack-probe-size') && size > 5 * PAGE ? ['nzcv'] : [],
    // The prologue takes another register if x9 is live, but there may be none.
    perhaps: [
      ...(probes ? ['nzcv'] : []),
      ...(probes || realigns ? ['x9'] : []),
      ...(usesVeneerRegisters ? ['x16', 'x17'] : []),
    ],
    byEpilogue: usesVeneerRegisters ? ['x16', 'x17'] : [],
  };
}

export const checking: Partial<CheckingRules> = {
  expand,
  movedRegister,
  spilledRegister: (instr) =>
    /^(LD|ST)R[BHWSXDQ]ui$/.test(instr.opcode.name) && instr.immediateAt(2) === 0
      ? instr.registerAt(0)
      : undefined,
  hasHiddenState: () => false,
  // Writing a word clears the top half, and writing a scalar clears the rest of the vector.
  isWrittenWhole: ({ name }) => ['fp', 'lr', 'sp'].includes(name) || /^[xz][0-9]+$/.test(name),
  buildsRegistersInParts: true,
  // `BTI` is hints 32 to 38, and signing the return address counts as one.
  isBranchTarget: (instr) =>
    instr.opcode.name === 'HINT'
      ? [32, 34, 36, 38].includes(instr.immediateAt(0) ?? 0)
      : (instr.opcode.name === 'PACIASP' || instr.opcode.name === 'PACIBSP') &&
        instr.fn.ir?.has('branch-target-enforcement') === true,
  frameClobbers,
};
