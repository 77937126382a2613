import type { Instr } from '../../mir/instr';
import type { Operand } from '../../mir/operand';
import type { PhysicalRegister } from '../registers';

/** Another way to write an instruction. Its register operands belong to no instruction yet. */
export interface SimplerForm {
  readonly opcode: string;
  readonly operands: readonly Operand[];
}

export interface CopyRules {
  /** Whether the instruction's encoding has room for a register that its operand's class allows. */
  canEncode(instr: Instr, reg: PhysicalRegister): boolean;
  /** The plainest form of an instruction whose operands make it trivial, if it is not in that form. */
  simplify(instr: Instr): SimplerForm | undefined;
  /** Whether the allocator leaves chains of evictions that are worth looking for. */
  readonly hasSpillChains: boolean;
}

export const defaultCopyRules: CopyRules = {
  canEncode: () => true,
  simplify: () => undefined,
  hasSpillChains: false,
};
