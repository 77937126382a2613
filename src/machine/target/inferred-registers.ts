import type { MachineFunction } from '../function';
import type { PhysicalRegister } from './registers';
import type { RegisterRules } from './rules/registers';

/**
 * For a target with no rule for its frame pointer, base pointer and the like. Such a register counts
 * as reserved unless the function shows that it is an ordinary one.
 */
function reserved(fn: MachineFunction): PhysicalRegister[] {
  const { tables } = fn.target;
  const named = new Set<PhysicalRegister>();
  const ordinary = new Set<PhysicalRegister>();
  let isAllocated = true;
  for (const block of fn.blocks) {
    for (const instr of block.instrs.flatMap((head) => (head.isDebug ? [] : [head, ...head.bundled]))) {
      for (const { reg, isRenamable } of instr.registerOperands) {
        if (reg.isVirtual) isAllocated = false;
        else (isRenamable ? ordinary : named).add(reg);
      }
    }
  }
  const overlapsAny = (reg: PhysicalRegister, others: ReadonlySet<PhysicalRegister>) =>
    reg.aliases.some((alias) => others.has(alias));
  // Before allocation, a register is named only if it is special or carries an argument.
  const isSpecial = (reg: PhysicalRegister) =>
    isAllocated ? !overlapsAny(reg, ordinary) : overlapsAny(reg, named) && !fn.entry.hasLiveIn(reg);
  return [
    ...tables.registerList(tables.mode.reserved),
    ...fn.target.registers.globals(fn).flatMap((reg) => reg.aliases),
    ...tables.registerList(tables.mode.mayBeReserved).filter(isSpecial),
  ];
}

export const inferredRegisterRules: Partial<RegisterRules> = { reserved };
