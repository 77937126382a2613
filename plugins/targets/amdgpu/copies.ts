import type { CopyRules } from 'mirpipe';
import { physicalOf } from 'mirpipe/codegen';
import { defaultRules } from 'mirpipe/target';

export const copies: Partial<CopyRules> = {
  // A copy to a vector register writes only the lanes that are active, and those differ between blocks.
  copiedParts: (instr) =>
    instr.isCopy && instr.registerOperands.every((operand) => physicalOf(operand).name.startsWith('sgpr'))
      ? defaultRules.copies.copiedParts(instr)
      : undefined,
};
