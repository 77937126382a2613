import type { LostState } from 'mirpipe';

/** llc keeps a slot for long jumps once a function may pass 512 KB. */
const NEAR_JUMP_INSTRUCTIONS = 100_000;

export const lostState: readonly LostState[] = [
  {
    reason: 'it probes a dynamic allocation, and MIR does not tell `prologepilog` so',
    isIn: ({ ir, frame }, { isFramed }) =>
      !isFramed && ir?.has('probe-stack') && frame.facts.hasVariableSizedObjects,
  },
  {
    reason: 'the size of its vector stack is not in MIR',
    isIn: ({ frame, target }, { isFramed }) =>
      isFramed && target.subtarget.has('zve32x') && frame.objects.some((object) => !object.isOnMainStack),
  },
  {
    reason: 'it may need a slot for long jumps, which is not in MIR',
    isIn: (fn, { isFramed }) => isFramed && fn.instrCount > NEAR_JUMP_INSTRUCTIONS,
  },
];
