import type { Instr, InstrRules, RegisterOperand } from 'mirpipe';
import { Trait } from 'mirpipe/codegen';
import { areAccessesDisjoint } from './accesses';
import { infoRegisters } from './function-info';
import { isKind, isScalar, Kind, writesExec } from './kinds';

const PROLOGUE_SPILL = /^SI_(SPILL_S32_TO_VGPR|RESTORE_S32_FROM_VGPR|SPILL_WWM_)/;

/** Whether the register's inactive lanes hold values too. */
function isWholeWave({ reg, instr: { fn } }: RegisterOperand): boolean {
  return reg.isVirtual
    ? fn.flagsOf(reg).includes('WWM_REG')
    : infoRegisters(fn, 'wwmReservedRegs').includes(reg);
}

/** Where lanes join again, a block starts by restoring `exec`, after any reloads that this needs. */
function isBlockPrologue(instr: Instr): boolean {
  const { name } = instr.opcode;
  if (isKind(instr, Kind.spill) && isKind(instr, Kind.scalarAlu)) return true;
  if (PROLOGUE_SPILL.test(name)) return true;
  const isSplit = instr.flags.includes('lr-split');
  if (isSplit || name === 'IMPLICIT_DEF') {
    const result = instr.registerAt(0);
    if (isScalar(result.reg) ? isSplit : isWholeWave(result)) return true;
  }
  return !instr.isTerminator && !instr.isCopy && writesExec(instr);
}

/** A comparison writes 0 for inactive lanes. That goes unseen if every user masks the result with `exec`. */
function isOnlyUsedMasked(comparison: Instr): boolean {
  const reg = comparison.opcode.defCount > 0 ? comparison.registerAt(0).reg : undefined;
  if (!reg?.isVirtual) return false;
  const readsExec = ({ uses }: Instr) => uses.some((use) => use.reg.name === 'exec' && !use.reg.isVirtual);
  return reg.uses.every(
    ({ instr }) =>
      /^S_AND_SAVEEXEC_B(32|64)$/.test(instr.opcode.name) ||
      (/^S_AND_B(32|64)$/.test(instr.opcode.name) && readsExec(instr)),
  );
}

/** Vector arithmetic reads `exec` only to know which lanes to write, and those that need the result are among them. */
function isIgnorableUse({ reg, isImplicit, instr }: RegisterOperand): boolean {
  if (reg.isVirtual || reg.name !== 'exec' || !isImplicit || !isKind(instr, Kind.vectorAlu)) return false;
  return instr.has(Trait.compare) ? isOnlyUsedMasked(instr) : instr.opcode.name !== 'V_READFIRSTLANE_B32';
}

/** With 32 lanes, llc prints an implicit `vcc` as `vcc_lo`. It reads only `vcc`, and then narrows it again. */
function repair(instr: Instr): void {
  const { opcode, operands } = instr;
  for (let index = opcode.operands.length; index < operands.length; index++) {
    const operand = operands[index];
    if (operand.kind !== 'register' || operand.reg.isVirtual || operand.reg.name !== 'vcc_lo') continue;
    const whole = (operand.isDef ? opcode.implicitDefs : opcode.implicitUses).find(
      (reg) => reg.name === 'vcc',
    );
    const isListed = instr.registerOperands.some(
      ({ reg, isDef }) => reg === whole && isDef === operand.isDef,
    );
    if (whole && !isListed) operand.setRegister(whole);
  }
}

export const instrs: Partial<InstrRules> = {
  asMove: (instr) =>
    instr.opcode.name === 'WWM_COPY'
      ? { destination: instr.registerAt(0), source: instr.registerAt(1) }
      : undefined,
  isBlockPrologue,
  repair,
  isIgnorableUse,
  areAccessesDisjoint,
};
