// Which physical registers an operand may name, whatever values they hold.

import type { Instr } from '../machine/instr';
import type { RegisterOperand } from '../machine/operand';
import { physicalOf } from '../machine/physical-operands';
import { physicalRegisters } from '../machine/physical-registers';
import { Trait } from '../machine/target/opcode';
import type { PhysicalRegister, RegisterClass } from '../machine/target/registers';

/** Only its present register, any that the instruction can encode, or any such in one class. */
export type Constraint = 'fixed' | 'any' | RegisterClass;

/** What the operand may name, if the operands that overlap it or are tied to it change with it. */
export function constraintOf(operand: RegisterOperand): Constraint {
  const { instr } = operand;
  if (instr.bundleHead || instr.bundled.length > 0 || isPinned(operand)) return 'fixed';
  if (operand.isImplicit) return 'any';
  // What a flag register is copied to or from has a class that the copy does not show.
  if (instr.isCopy) return instr.registerOperands.every(isOrdinary) ? 'any' : 'fixed';
  if (isGenericMove(instr)) return 'any';
  return instr.fn.target.copies.isFixed(operand) ? 'fixed' : (requiredClass(operand) ?? 'fixed');
}

function isOrdinary(operand: RegisterOperand): boolean {
  const reg = physicalOf(operand);
  return reg.isConstant || reg.isInAllocatableClass;
}

/** The target-independent moves, whose operands have no class and need not be `renamable`. */
export function isGenericMove({ opcode: { name } }: Instr): boolean {
  return name === 'COPY' || name === 'KILL' || name === 'IMPLICIT_DEF' || name === 'SUBREG_TO_REG';
}

/** Whether the allocator chose the operand's register, so that no convention depends on it. */
export function isRenamable(operand: RegisterOperand): boolean {
  return operand.isRenamable && !operand.instr.has(operand.isDef ? Trait.fixedResults : Trait.fixedSources);
}

/** Whether the instruction would do something else with another register there, or others expect this one. */
export function isPinned(operand: RegisterOperand): boolean {
  const { instr } = operand;
  const reg = physicalOf(operand);
  if (!instr.fn.get(physicalRegisters).isAllocatable(reg)) return true;
  if (!operand.isImplicit) return false;
  if (instr.has(Trait.call | Trait.return | Trait.inlineAsm)) return true;
  const overlaps = (other: PhysicalRegister) => other.overlaps(reg);
  if (instr.opcode.implicitDefs.some(overlaps) || instr.opcode.implicitUses.some(overlaps)) return true;
  // What is left only tells of a wider register's liveness.
  return !instr.registerOperands.some((other) => !other.isImplicit && overlaps(physicalOf(other)));
}

/** Whether the operand stands alone: it is explicit, untied, and not also read as an implicit operand. */
export function isIndependent(operand: RegisterOperand): boolean {
  if (operand.isImplicit || operand.tiedOperand) return false;
  const reg = physicalOf(operand);
  return !operand.instr.operands.some(
    (other) =>
      other.kind === 'register' && other.isImplicit && other.isUse && reg.overlaps(physicalOf(other)),
  );
}

/** The class that the opcode, or inline assembly's constraint, requires of the operand. */
export function requiredClass({ instr, index }: RegisterOperand): RegisterClass | undefined {
  if (!instr.has(Trait.inlineAsm)) return instr.opcode.operands[index]?.regClass;
  // Each group of operands follows a word that gives its kind, its length and its class plus one.
  for (let start = 2; start < index; ) {
    const word = instr.immediateAt(start);
    if (word === undefined) break;
    start += 1 + ((word >>> 3) & 0x1fff);
    if (start <= index) continue;
    const classId = ((word >>> 16) & 0x3fff) - 1;
    const isUntiedRegister = (word & 7) <= 3 && word >>> 31 === 0;
    const { tables } = instr.fn.target;
    return isUntiedRegister && classId >= 0 && classId < tables.classCount
      ? tables.classAt(classId)
      : undefined;
  }
  return undefined;
}

/** Whether the operand has a class, and `reg` is in it and can be encoded there. */
export function fitsOperand(reg: PhysicalRegister, operand: RegisterOperand): boolean {
  const { instr } = operand;
  return requiredClass(operand)?.contains(reg) === true && instr.fn.target.copies.canEncode(instr, reg);
}
