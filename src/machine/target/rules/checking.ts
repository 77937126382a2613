import type { MachineFunction } from '../../function';
import type { Instr } from '../../instr';
import type { Operand, RegisterOperand } from '../../operand';

import type { PhysicalRegister } from '../registers';

/** An opcode and its explicit operands. */
export type Step = readonly [opcode: string, ...operands: Operand[]];

/** What the frame code that is yet to be made overwrites in passing. Registers go by name. */
export interface FrameClobbers {
  /** By the prologue, whatever the rest of the frame turns out to hold. */
  readonly surely?: readonly string[];
  readonly perhaps?: readonly string[];
  readonly byEpilogue?: readonly string[];
  /** Set if the frame code may be wrong anywhere but at the entry and the returns. It says why. */
  readonly whyFixed?: string;
}

/** What `check` knows of the code that later passes make. No pass uses these, so none can share a fault with it. */
export interface CheckingRules {
  /**
   * Simpler instructions that do the same, in order, if it is a pseudo-instruction or does several things.
   * They inherit its memory operands and the implicit operands that its opcode does not list.
   */
  expand(instr: Instr): readonly Step[] | undefined;
  /** The register that it copies to its first operand, if that is all that it does. By default `instrs.asMove` says. */
  movedRegister(instr: Instr): RegisterOperand | undefined;
  /** The register that it loads or stores whole, if it does nothing else, and its address is the start of a stack object. */
  spilledRegister(instr: Instr): RegisterOperand | undefined;
  /** The next three repeat `meaning` rules that passes rely on. A target that gives none has those answer. */
  hasHiddenState(instr: Instr): boolean;
  readonly isWrittenWhole: ((reg: PhysicalRegister) => boolean) | undefined;
  readonly buildsRegistersInParts: boolean | undefined;
  /** Whether an indirect branch must arrive at this very instruction. */
  isBranchTarget(instr: Instr): boolean;
  frameClobbers(fn: MachineFunction): FrameClobbers;
  /** How far above the stack pointer the unwind tables put the frame address on entry. */
  entryFrameOffset(fn: MachineFunction): number;
}

export const plainCheckingRules: CheckingRules = {
  expand: () => undefined,
  movedRegister(instr) {
    const move = instr.fn.target.instrs.asMove(instr);
    return move?.destination === instr.operands[0] ? move?.source : undefined;
  },
  spilledRegister: () => undefined,
  hasHiddenState: (instr) => instr.fn.target.meaning.hasHiddenState(instr),
  isWrittenWhole: undefined,
  buildsRegistersInParts: undefined,
  isBranchTarget: () => false,
  frameClobbers: ({ ir }) => (ir?.has('probe-stack') ? { whyFixed: 'it probes the stack' } : {}),
  entryFrameOffset: () => 0,
};
