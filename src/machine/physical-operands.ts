import type { RegisterOperand } from './operand';
import type { PhysicalRegister } from './target/registers';

/** The register of an operand in a function that has no virtual ones. */
export function physicalOf(operand: RegisterOperand): PhysicalRegister {
  if (operand.reg.isVirtual) throw operand.instr.fn.error(`${operand.reg} is not allocated`, operand.instr);
  return operand.reg;
}

/** What is to `other` as `part` is to `whole`: `$cl` for `$al`, `$eax` and `$ecx`. */
export function matchingPart(
  part: PhysicalRegister,
  whole: PhysicalRegister,
  other: PhysicalRegister,
): PhysicalRegister | undefined {
  if (part === whole) return other;
  const index = whole.indexOf(part);
  return index && other.parts.get(index);
}

/** Points a debug operand at where its value now is. With nowhere, its variable becomes unavailable. */
export function redirectDebugOperand(operand: RegisterOperand, reg: PhysicalRegister | undefined): void {
  const { registerOperands, fn } = operand.instr;
  if (physicalOf(operand).isNone) return;
  if (reg) operand.setRegister(reg);
  else for (const other of registerOperands) other.setRegister(fn.target.tables.noRegister);
}
