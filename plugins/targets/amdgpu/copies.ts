import { allocated, type CopyRules, defaultRules } from 'mirpipe';

export const copies: Partial<CopyRules> = {
  // A copy to a vector register writes only the lanes that are active, and those differ between blocks.
  copiedParts: (instr) =>
    instr.isCopy && instr.registerOperands.every((operand) => allocated(operand).name.startsWith('sgpr'))
      ? defaultRules.copies.copiedParts(instr)
      : undefined,
};
