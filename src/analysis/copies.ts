import type { Instr } from '../machine/instr';
import { physicalOf } from '../machine/physical-operands';
import type { PhysicalRegister } from '../machine/target/registers';
import type { Tables } from '../machine/target/tables';
import { getOrCreate } from '../support/collections';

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
      !(copy.isCopy && destination.overlaps(physicalOf(operand))),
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
  const destination = physicalOf(move.registerAt(0));
  return destination.superRegisters.some(
    ({ parts }) =>
      ![...parts.values()].some((part) => part.isInAllocatableClass && !part.overlaps(destination)),
  );
}
