import type { Instr } from '../machine/instr';
import type { RegisterOperand } from '../machine/operand';
import type { PhysicalRegister } from '../machine/target/registers';

/** Gives the operand a register that the allocator did not choose for it. */
export function reassign(operand: RegisterOperand, reg: PhysicalRegister, staysRenamable = false): void {
  operand.setRegister(reg);
  operand.isRenamable = staysRenamable;
}

/** Removes a `COPY` of a register to itself. A `KILL` stays if the copy made something live. */
export function removeIdentityCopy(instr: Instr): boolean {
  if (!instr.isCopy || instr.registerAt(0).reg !== instr.registerAt(1).reg) return false;
  if (instr.operands.length === 2 && !instr.registerAt(1).isUndef) instr.erase();
  else instr.setOpcode(instr.fn.target.tables.opcode('KILL'));
  return true;
}
