import type { LostState } from 'mirpipe';

export const lostState: readonly LostState[] = [
  {
    // Varargs, or a structure passed by value, part of which arrives in registers.
    reason: 'it saves argument registers, and the size of their area is not in MIR',
    isIn: ({ ir, frame }, { leavesFrameToLlc }) =>
      leavesFrameToLlc &&
      (ir?.parameters.at(-1) === '...'
        ? ir.mentions('@llvm.va_start')
        : ir?.signature.includes('byval') &&
          frame.objects.some(({ isFixed, offset }) => isFixed && offset < 0)),
  },
  {
    reason: 'its variables are found from the frame pointer, whose place is not in MIR',
    isIn: ({ frame }, { isFramed }) =>
      isFramed &&
      (frame.facts.hasVariableSizedObjects ||
        (frame.facts.maxAlignment > 8 && frame.objects.some(({ isFixed }) => isFixed))),
  },
  {
    reason: 'it has IT blocks, and MIR does not tell tail merging so',
    isIn: (fn, { isFramed }) => isFramed && fn.someInstr(({ opcode }) => opcode.name === 't2IT'),
  },
];
