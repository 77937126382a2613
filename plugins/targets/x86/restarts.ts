import type { Instr, LostState, MachineFunction } from 'mirpipe';

const has = (fn: MachineFunction, opcode: RegExp) => fn.someInstr((instr) => opcode.test(instr.opcode.name));

/** The third operand is the part of the arguments that is pushed. */
const opensPushes = (instr: Instr) =>
  instr.opcode.name.startsWith('ADJCALLSTACKDOWN') && instr.immediateAt(2) !== 0;

export const lostState: readonly LostState[] = [
  {
    reason: 'it pushes arguments, and MIR does not tell `prologepilog` so',
    isIn: (fn, { leavesFrameToLlc }) =>
      leavesFrameToLlc &&
      !fn.properties.isSsa &&
      fn.frame.facts.adjustsStack &&
      !fn.frame.facts.hasVariableSizedObjects &&
      fn.someInstr(opensPushes),
  },
  {
    reason: 'it keeps data in the red zone, which llc would overwrite with a push',
    isIn: (fn, { isFramed }) =>
      isFramed &&
      fn.ir?.has('minsize') &&
      !fn.frame.facts.adjustsStack &&
      has(fn, /ImmSExti8$/) &&
      fn.frame.objects.some(({ isFixed }) => !isFixed),
  },
  {
    reason: 'its inline assembly clobbers the base pointer, and the stand-in for that is not in MIR',
    isIn: (fn, { isFramed }) =>
      !isFramed &&
      (fn.frame.facts.hasVariableSizedObjects || fn.frame.facts.hasOpaqueStackAdjustment) &&
      has(fn, /^PLEA/),
  },
  {
    reason: 'it makes a call whose effect on the frame is not in MIR',
    isIn: ({ ir }, { isFramed }) =>
      !isFramed &&
      (ir?.calls('llvm.call.preallocated.setup') ||
        ['ghccc ', 'cc11 ', '_nonecc '].some((word) => ir?.mentions(word))),
  },
  {
    reason: 'it probes a dynamic allocation, and llc would forget to expand that',
    isIn: (fn) => fn.frame.facts.hasVariableSizedObjects && has(fn, /^DYN_ALLOCA_/),
  },
];
