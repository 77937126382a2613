import type { Block } from '../../block';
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

export interface Respelling {
  readonly replaced: readonly Instr[];
  readonly replacement: Instr;
  /** In bytes. */
  readonly saving: number;
}

/** How much code instructions become, once registers are allocated. Estimates: no proof may rest on them. */
export interface SizeRules {
  /** Whether the rules are good enough to choose by. The passes that shrink code need that. */
  readonly areKnown: boolean;
  /** Classes of whole registers, within each of which a value may move to get shorter code or to lose a copy. */
  readonly banks: readonly string[];
  /** Whether the choice of registers can change the size of an instruction that is no copy. */
  dependsOnRegisters(instr: Instr): boolean;
  /** The optional passes of LLVM's that, on the whole, make code larger. The `size` preset turns them off. */
  readonly enlargingPasses: readonly string[];
  /** Counts what a pseudo-instruction will expand to. A branch counts in its shortest form. */
  bytesOf(instr: Instr, registerOf: Assignment): number;
  /** The flags that are live across the instruction, if they are all that keeps it from a short form which sets them. */
  flagsInTheWay(instr: Instr): PhysicalRegister | undefined;
  /**
   * One instruction that does the work of a few which end with `last`, but for registers that are dead after it.
   * Unlike the other rules, this must be exact.
   */
  respell(last: Instr, isDead: (reg: PhysicalRegister) => boolean): Respelling | undefined;
  /** Shortest first; the last serves for any distance. With no condition, those of a jump. `block` ends with the branch. */
  branchForms(fn: MachineFunction, condition: Condition | undefined, block?: Block): readonly BranchForm[];
}

export const ANY_DISTANCE = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY] as const;

/** They add values that live through a loop, to save instructions that are as short as those that set them up. */
export const LOOP_PASSES = ['loop-reduce', 'early-machinelicm'];

export const tableSizeRules: SizeRules = {
  areKnown: false,
  banks: [],
  dependsOnRegisters: () => false,
  enlargingPasses: [],
  bytesOf: (instr) => (instr.has(Trait.meta) ? 0 : instr.opcode.size || 4),
  flagsInTheWay: () => undefined,
  respell: () => undefined,
  branchForms: () => [{ bytes: 4, reach: ANY_DISTANCE }],
};
