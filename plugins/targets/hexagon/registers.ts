import type { MachineFunction, PhysicalRegister, RegisterRules } from 'mirpipe';
import { defaultRules } from 'mirpipe/target';

/** With both variable-sized and over-aligned objects, `PS_aligna` sets a register aside to reach the latter. */
function alignedBaseOf(fn: MachineFunction): PhysicalRegister[] {
  if (!fn.frame.facts.hasVariableSizedObjects) return [];
  return fn.entry.instrs.flatMap((instr) => {
    const reg = instr.opcode.name === 'PS_aligna' ? instr.registerAt(0).reg : undefined;
    return reg && !reg.isVirtual ? [reg] : [];
  });
}

function reserved(fn: MachineFunction): PhysicalRegister[] {
  const { subtarget, tables } = fn.target;
  const extra = [...alignedBaseOf(fn), ...(subtarget.has('reserved-r19') ? [tables.register('r19')] : [])];
  return [...defaultRules.registers.reserved(fn), ...extra.flatMap((reg) => reg.aliases)];
}

/** A function that returns to an exception handler passes it values in r0 to r3. */
function calleeSaved(fn: MachineFunction): readonly PhysicalRegister[] {
  const usual = defaultRules.registers.calleeSaved(fn);
  if (!fn.blocks.some((block) => block.lastReal?.opcode.name === 'EH_RETURN_JMPR')) return usual;
  return [...['r0', 'r1', 'r2', 'r3'].map((name) => fn.target.tables.register(name)), ...usual];
}

export const registers: Partial<RegisterRules> = { reserved, calleeSaved };
