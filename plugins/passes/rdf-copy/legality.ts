import { type PhysicalRegister, physicalRegisters, type RegisterOperand } from 'mirpipe';
import { canCopyDirectly, fitsOperand, isIndependent, physicalOf, requiredClass } from 'mirpipe/codegen';

/** Why a use cannot name `replacement`, even though that register holds the same value. */
export function obstacleTo(
  use: RegisterOperand,
  replacement: PhysicalRegister,
  isInCopy: boolean,
): string | undefined {
  const { instr } = use;
  const { tables, copies } = instr.fn.target;
  if (instr.bundled.length > 0 || !isIndependent(use)) return 'the operand is tied to another';
  // What a copy reads is never a matter of convention.
  if (!instr.isCopy && !isInCopy && copies.isFixed(use)) return 'the operand is fixed';
  const physical = instr.fn.get(physicalRegisters);
  if (physical.isReserved(replacement) && !replacement.isConstant) return 'the register is reserved';
  const fits =
    isInCopy && !requiredClass(use)
      ? canCopyDirectly(replacement, physicalOf(instr.registerAt(0)), tables) &&
        copies.canEncode(instr, replacement)
      : fitsOperand(replacement, use);
  if (!fits) return 'the register is of another class';
  const overlapped = instr.defs.filter((def) => replacement.overlaps(physicalOf(def)));
  if (overlapped.some((def) => def.isEarlyClobber)) return 'the instruction overwrites it before reading';
  if (instr.isCopy && overlapped.length > 0) return 'the copy would overlap itself';
  return undefined;
}
