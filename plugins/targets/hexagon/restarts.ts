import type { LostState } from 'mirpipe';

export const lostState: readonly LostState[] = [
  {
    reason: 'the register that points at its aligned stack is not in MIR',
    isIn: ({ frame }) => frame.facts.hasVariableSizedObjects,
  },
  {
    reason: 'its inline assembly clobbers the return address, and MIR does not tell `prologepilog` so',
    isIn: ({ ir }) => ir?.mentions('{r31}') || ir?.mentions('{lr}'),
  },
  {
    reason: 'it saves argument registers, and their area is not in MIR',
    isIn: ({ ir, target }, { isFramed }) =>
      !isFramed && target.subtarget.triple.includes('musl') && ir?.parameters.at(-1) === '...',
  },
];
