import type { MachineFunction } from '../../function';
import type { Instr } from '../../instr';
import type { RegisterOperand } from '../../operand';
import { Trait } from '../opcode';
import type { PhysicalRegister } from '../registers';
import type { Condition } from './branches';

/** One encoding of a branch. */
export interface BranchForm {
  readonly bytes: number;
  /** The nearest and farthest places that it can go to, in bytes from its own start. */
  readonly reach: readonly [backward: number, forward: number];
}

/** Says which register an operand has, or would have. */
export type Assignment = (operand: RegisterOperand) => PhysicalRegister;

/** How much code instructions become, once registers are allocated. Estimates: no proof may rest on them. */
export interface SizeRules {
  /** Whether the rules are good enough to choose by. The passes that shrink code need that. */
  readonly areKnown: boolean;
  /** Classes of whole registers, within each of which a value may move to get shorter code or to lose a copy. */
  readonly banks: readonly string[];
  /** Whether the choice of registers changes the size of anything but a copy. */
  readonly dependOnRegisters: boolean;
  /** Counts what a pseudo-instruction will expand to. A branch counts in its shortest form. */
  bytesOf(instr: Instr, registerOf: Assignment): number;
  /** Shortest first; the last serves for any distance. With no condition, those of a jump. */
  branchForms(fn: MachineFunction, condition: Condition | undefined): readonly BranchForm[];
}

export const ANY_DISTANCE = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY] as const;

export const tableSizeRules: SizeRules = {
  areKnown: false,
  banks: [],
  dependOnRegisters: false,
  bytesOf: (instr) => (instr.has(Trait.meta) ? 0 : instr.opcode.size || 4),
  branchForms: () => [{ bytes: 4, reach: ANY_DISTANCE }],
};
