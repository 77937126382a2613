import type { InstrRules, Operand } from 'mirpipe';
import { Trait } from 'mirpipe/codegen';

/** `$noreg`, which stands for a part that an address lacks. */
export const isAbsent = (operand: Operand) =>
  operand.kind === 'register' && !operand.reg.isVirtual && operand.reg.isNone;

export const instrs: Partial<InstrRules> = {
  asMove(instr) {
    if (!instr.has(Trait.moveRegister)) return undefined;
    const destination = instr.registerAt(0);
    // A 32-bit move into an otherwise undefined register may be there for its zero extension.
    return destination.isUndef && destination.subReg
      ? undefined
      : { destination, source: instr.registerAt(1) };
  },
};
