import type { Instr } from '../../instr';

/** For targets that run both sides of a branch, under a mask of active lanes. */
export interface LaneRules {
  readonly hasLaneMask: boolean;
  /** Whether this branch is taken exactly when no lane is active. */
  isSkipBranch(branch: Instr): boolean;
  /** Whether the instruction does something unwanted even when no lane is active. */
  actsWithNoLane(instr: Instr): boolean;
  /** Whether it stalls until earlier memory accesses are done, however long they take. */
  waitsForMemory(instr: Instr): boolean;
  /** How many machine instructions an `INLINEASM` stands for. */
  inlineAsmLength(instr: Instr): number;
}

export const noLaneRules: LaneRules = {
  hasLaneMask: false,
  isSkipBranch: () => false,
  actsWithNoLane: () => true,
  waitsForMemory: () => false,
  inlineAsmLength: () => 1,
};
