import type { Instr } from '../machine/instr';
import type { RegisterOperand } from '../machine/operand';
import { physicalRegisters } from '../machine/physical-registers';

/** Takes away the flags that say that a value has ended, now that the instruction reads it at a new place. */
export function extendLiveRanges(instr: Instr): void {
  if (!instr.isDebug) for (const use of instr.registerOperands) if (use.readsRegister) extendLiveRange(use);
}

function extendLiveRange({ reg, instr }: RegisterOperand): void {
  if (reg.isVirtual) {
    reg.clearKillFlags();
    for (const def of reg.defs) def.isDead = false;
    return;
  }
  if (reg.isNone || instr.fn.get(physicalRegisters).isReserved(reg)) return;
  for (let above = instr.previous; above; above = above.previous) {
    const operands = [above, ...above.bundled]
      .flatMap((member) => member.registerOperands)
      .filter((operand) => !operand.reg.isVirtual && operand.reg.overlaps(reg));
    for (const def of operands) def.isDead = false;
    if (operands.some((def) => def.isDef && !def.reg.isVirtual && def.reg.contains(reg))) return;
    for (const use of operands) use.isKill = false;
  }
}
