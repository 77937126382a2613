// What every pass that moves or copies instructions between blocks must ask.

import type { Block } from '../machine/block';
import type { Instr } from '../machine/instr';
import type { RegisterOperand } from '../machine/operand';
import { physicalRegisters } from '../machine/physical-registers';

/** Whether a physical register has the same value wherever the instruction goes. */
export function isStableUse(use: RegisterOperand): boolean {
  const { reg, instr } = use;
  if (reg.isVirtual || reg.isNone) return true;
  return instr.fn.target.instrs.isIgnorableUse(use) || instr.fn.get(physicalRegisters).isConstant(reg);
}

/** Whether the target's prologue in `to`, which must stay first, reads or writes the instruction's registers. */
export function conflictsWithPrologue(instr: Instr, to: Block): boolean {
  const end = to.insertionPoint;
  for (let other = to.first; other && other !== end; other = other.next) {
    if (other.isPhi || !to.fn.target.instrs.isBlockPrologue(other)) continue;
    for (const operand of instr.registerOperands) {
      const { reg } = operand;
      if (operand.isUse && (reg.isVirtual || !isStableUse(operand)) && other.writes(reg)) return true;
      const isLiveDef = other.writes(reg) && !other.defs.some((def) => def.reg === reg && def.isDead);
      if (operand.isDef && (other.reads(reg) || isLiveDef)) return true;
    }
  }
  return false;
}

/** Whether a function may have several of the instruction. A symbol can mark only one. */
export function canCopy(instr: Instr): boolean {
  return !instr.isLabelled && instr.fn.target.instrs.canDuplicate(instr);
}

/** Liveness does not follow reserved registers, so it cannot tell where such an instruction may go. */
export function writesReservedRegister({ operands, fn }: Instr): boolean {
  const physical = fn.get(physicalRegisters);
  for (let index = 0; index < operands.length; index++) {
    const def = operands[index];
    if (
      def.kind === 'register' &&
      def.isDef &&
      !def.reg.isVirtual &&
      !def.reg.isConstant &&
      physical.isReserved(def.reg)
    )
      return true;
  }
  return false;
}

/** Why there must be only one of the block, if there is a reason. */
export function findCopyObstacle(block: Block): string | undefined {
  if (block.isSideEntry) return 'it is entered by something other than a branch';
  for (let instr = block.first; instr; instr = instr.next) {
    if (instr.opcode.name === 'INLINEASM_BR') return 'it holds an asm goto';
    if (instr.isConvergent) return 'it holds an instruction that all threads must reach together';
    if (!canCopy(instr)) return `there must be only one of its ${instr.opcode.name}`;
  }
  return undefined;
}
