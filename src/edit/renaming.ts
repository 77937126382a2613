// When an operand may name another physical register, whatever value that register holds.

import { physicalRegisters } from '../analysis/physical-registers';
import type { Instr } from '../machine/instr';
import type { RegisterOperand } from '../machine/operand';
import { Trait } from '../machine/target/opcode';
import type { PhysicalRegister, RegisterClass } from '../machine/target/registers';
import type { Tables } from '../machine/target/tables';
import { getOrCreate } from '../support/collections';

/** The register of an operand in a function that has no virtual ones. */
export function allocated(operand: RegisterOperand): PhysicalRegister {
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

/** Whether the allocator chose the operand's register, so that no convention depends on it. */
export function isRenamable(operand: RegisterOperand): boolean {
  return operand.isRenamable && !operand.instr.has(operand.isDef ? Trait.fixedResults : Trait.fixedSources);
}

/** Whether the instruction would do something else with another register there, or others expect this one. */
export function isPinned(operand: RegisterOperand): boolean {
  const { instr } = operand;
  const reg = allocated(operand);
  if (!instr.fn.get(physicalRegisters).isAllocatable(reg)) return true;
  if (!operand.isImplicit) return false;
  const { implicitDefs, implicitUses } = instr.opcode;
  if (
    instr.has(Trait.call | Trait.return | Trait.inlineAsm) ||
    implicitDefs.includes(reg) ||
    implicitUses.includes(reg)
  )
    return true;
  // What is left only tells of a wider register's liveness.
  return !instr.registerOperands.some((other) => !other.isImplicit && reg.overlaps(allocated(other)));
}

/** Whether the operand stands alone: it is explicit, untied, and not also read as an implicit operand. */
export function isIndependent(operand: RegisterOperand): boolean {
  if (operand.isImplicit || operand.tiedOperand) return false;
  const reg = allocated(operand);
  return !operand.instr.operands.some(
    (other) => other.kind === 'register' && other.isImplicit && other.isUse && reg.overlaps(allocated(other)),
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

const classmates = new WeakMap<PhysicalRegister, Map<PhysicalRegister, boolean>>();

/** Whether one register can be copied straight to another. Flags go by way of another class. */
export function canCopyDirectly(from: PhysicalRegister, to: PhysicalRegister, tables: Tables): boolean {
  const known = getOrCreate(classmates, from, () => new Map());
  return getOrCreate(known, to, () => {
    for (let id = 0; id < tables.classCount && from.isInAllocatableClass; id++)
      if (tables.classAt(id).contains(from) && tables.classAt(id).contains(to)) return true;
    return false;
  });
}

/** Gives the operand a register that the allocator did not choose for it. */
export function rename(operand: RegisterOperand, reg: PhysicalRegister, staysRenamable = false): void {
  operand.setRegister(reg);
  operand.isRenamable = staysRenamable;
}

/** Whether the instruction may do more than give `destination` the value of its source. */
export function hasOtherEffects(copy: Instr, destination: PhysicalRegister): boolean {
  if (copy.bundled.length > 0) return true;
  // A `COPY` lists the registers that it is part of. A real move may be there to clear the rest of them.
  return copy.operands.some(
    (operand, index) =>
      index > 0 &&
      operand.kind === 'register' &&
      operand.isDef &&
      !operand.isDead &&
      !(copy.isCopy && destination.overlaps(allocated(operand))),
  );
}

export function hasImplicitOperands({ operands }: Instr): boolean {
  return operands.some((operand) => operand.kind === 'register' && operand.isImplicit);
}

/**
 * Whether a real move may be there to zero the rest of a wider register, as one to `$eax` or `$w0`
 * does. The other half of a pair is a register in its own right, and is left alone.
 */
export function mayClearWiderRegister(move: Instr): boolean {
  if (move.isCopy) return false;
  const destination = allocated(move.registerAt(0));
  return destination.superRegisters.some(
    ({ parts }) =>
      ![...parts.values()].some((part) => part.isInAllocatableClass && !part.overlaps(destination)),
  );
}
