import type { MeaningRules } from 'mirpipe';

export const meaning: Partial<MeaningRules> = {
  // These pop the saved return address straight into the program counter.
  discards: ({ opcode }, { name }) => name === 'lr' && /^((t2)?LDMIA|tPOP)_RET$/.test(opcode.name),
};
