import { defaultRules, type Instr, type InstrRules, Trait } from 'mirpipe';

/** The condition code of an instruction that always runs. */
export const ALWAYS = 14;

export function isPredicated(instr: Instr): boolean {
  if (instr.bundled.some(isPredicated)) return true;
  if (!(instr.opcode.traits & Trait.predicable)) return false;
  const index = instr.opcode.operands.findIndex((operand) => operand.isPredicate);
  return index >= 0 && instr.immediateAt(index) !== ALWAYS;
}

/** The bits of the target flags that are set for floating-point and vector instructions. */
const DOMAIN = 15n << 15n;

function hasLowLatency({ opcode, fn }: Instr): boolean {
  const cycle = fn.target.tables.resultCycle(opcode, fn.target.subtarget.cpu || 'generic');
  return (opcode.targetFlags & DOMAIN) === 0n && cycle !== undefined && cycle <= 2;
}

export const instrs: Partial<InstrRules> = {
  isPredicated,
  // A position-independent load carries a label, which its constant refers to.
  canDuplicate: (instr) =>
    !instr.opcode.name.endsWith('LDRpci_pic') && defaultRules.instrs.canDuplicate(instr),
  hasLowLatency,
  asMove(instr) {
    // A predicated move may leave its destination as it was.
    if (!(instr.opcode.traits & Trait.moveRegister) || isPredicated(instr)) return undefined;
    const source = instr.registerAt(1);
    if (instr.opcode.name === 'VORRq' && instr.registerAt(2).reg !== source.reg) return undefined;
    return { destination: instr.registerAt(0), source };
  },
};
