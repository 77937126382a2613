import type { InstrRules } from 'mirpipe';
import { Trait } from 'mirpipe/codegen';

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
