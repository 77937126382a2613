import { defaultRules, type Instr, type InstrRules, Trait } from 'mirpipe';

/** The condition code of an instruction that always runs. */
export const ALWAYS = 14;

export function isPredicated(instr: Instr): boolean {
  if (instr.bundled.some(isPredicated)) return true;
  if (!(instr.opcode.traits & Trait.predicable)) return false;
  const index = instr.opcode.operands.findIndex((operand) => operand.isPredicate);
  return index >= 0 && instr.immediateAt(index) !== ALWAYS;
}

export const instrs: Partial<InstrRules> = {
  isPredicated,
  // A position-independent load carries a label, which its constant refers to.
  canDuplicate: (instr) =>
    !instr.opcode.name.endsWith('LDRpci_pic') && defaultRules.instrs.canDuplicate(instr),
  asMove(instr) {
    // A predicated move may leave its destination as it was.
    if (!(instr.opcode.traits & Trait.moveRegister) || isPredicated(instr)) return undefined;
    const source = instr.registerAt(1);
    if (instr.opcode.name === 'VORRq' && instr.registerAt(2).reg !== source.reg) return undefined;
    return { destination: instr.registerAt(0), source };
  },
};
