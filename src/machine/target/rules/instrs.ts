import { NONE } from '../../../support/collections';
import type { Instr } from '../../instr';
import type { RegisterOperand } from '../../operand';
import { Trait } from '../opcode';
import type { PhysicalRegister } from '../registers';

export interface Copy {
  readonly destination: RegisterOperand;
  readonly source: RegisterOperand;
}

export interface InstrRules {
  /** Recognizes the target's own register moves; `COPY` needs no rule. */
  asMove(instr: Instr): Copy | undefined;
  isAsCheapAsMove(instr: Instr): boolean;
  /** Whether a function may hold two of the instruction. */
  canDuplicate(instr: Instr): boolean;
  /** Whether the instruction runs only under a condition. */
  isPredicated(instr: Instr): boolean;
  /** Whether it must run before anything else in its block, as code that restores a lane mask must. */
  isBlockPrologue(instr: Instr): boolean;
  /** Whether this use of a physical register leaves the result the same wherever it runs. */
  isIgnorableUse(use: RegisterOperand): boolean;
  /** Whether the operands alone prove that two accesses do not overlap. */
  areAccessesDisjoint(first: Instr, second: Instr): boolean;
  /** Whether the first result is ready within a cycle. */
  hasLowLatency(instr: Instr): boolean;
  /** What a branch may overwrite once llc has given it its final form, though no operand says so. */
  scratchRegisters(branch: Instr): readonly PhysicalRegister[];
  /** Edits an instruction as it is read, if llc prints it in a form that llc cannot read back. */
  readonly repair: ((instr: Instr) => void) | undefined;
}

export const tableInstrRules: InstrRules = {
  asMove: () => undefined,
  isAsCheapAsMove: (instr) => instr.has(Trait.cheap),
  // Unwind directives may be repeated, except in Darwin's compact tables.
  canDuplicate: (instr) =>
    !instr.has(Trait.notDuplicable) ||
    (instr.opcode.name === 'CFI_INSTRUCTION' && !instr.fn.target.subtarget.isDarwin),
  isPredicated: () => false,
  isBlockPrologue: () => false,
  isIgnorableUse: () => false,
  areAccessesDisjoint: () => false,
  hasLowLatency: () => false,
  scratchRegisters: () => NONE,
  repair: undefined,
};
