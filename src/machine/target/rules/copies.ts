import type { Instr } from '../../instr';
import type { Operand, RegisterOperand } from '../../operand';
import { Trait } from '../opcode';
import type { PhysicalRegister } from '../registers';

/** Another way to write an instruction. Its register operands belong to no instruction yet. */
export interface SimplerForm {
  readonly opcode: string;
  readonly operands: readonly Operand[];
}

/** A register, or one part of a wider destination, and the operand whose value it gets. */
export interface CopiedPart {
  readonly destination: PhysicalRegister;
  readonly source: RegisterOperand;
}

export interface CopyRules {
  /** What counts as a copy across blocks. The parts make up all of operand 0, as in an instruction that builds a pair. */
  copiedParts(instr: Instr): readonly CopiedPart[] | undefined;
  /** Whether a later pass will probably fold the copy into a neighbour, so that it costs nothing where it is. */
  isAbsorbed(copy: Instr): boolean;
  /** Whether an explicit operand must keep its register, for a reason that its class does not give. */
  isFixed(operand: RegisterOperand): boolean;
  /** Whether the instruction's encoding has room for a register that its operand's class allows. */
  canEncode(instr: Instr, reg: PhysicalRegister): boolean;
  /** The plainest form of an instruction whose operands make it trivial, if it is not in that form. */
  simplify(instr: Instr): SimplerForm | undefined;
  /** Whether the allocator leaves chains of evictions that are worth looking for. */
  readonly hasSpillChains: boolean;
}

export const defaultCopyRules: CopyRules = {
  copiedParts(instr) {
    const copy = instr.asCopy();
    return copy && !copy.destination.reg.isVirtual
      ? [{ destination: copy.destination.reg, source: copy.source }]
      : undefined;
  },
  isAbsorbed: () => false,
  isFixed: ({ isRenamable, isDef, instr }) =>
    !isRenamable || instr.has(isDef ? Trait.fixedResults : Trait.fixedSources),
  canEncode: () => true,
  simplify: () => undefined,
  hasSpillChains: false,
};
