import { type BranchRules, blockOperand, opposites, ordinaryBranches } from 'mirpipe';

const COMPARISONS = [
  ['EQ', 'NE'],
  ['LT', 'GE'],
  ['LTU', 'GEU'],
];

const OPPOSITES = opposites([
  ...COMPARISONS.flatMap(([test, opposite]) => [
    [`B${test}`, `B${opposite}`] as const,
    [`QC_B${test}I`, `QC_B${opposite}I`] as const,
    [`QC_E_B${test}I`, `QC_E_B${opposite}I`] as const,
  ]),
  ['BEQI', 'BNEI'],
  ['CV_BEQIMM', 'CV_BNEIMM'],
  ['NDS_BBC', 'NDS_BBS'],
  ['NDS_BEQC', 'NDS_BNEC'],
]);

export const branches: Partial<BranchRules> = {
  ...ordinaryBranches({
    isJump: ({ opcode }) => opcode.name === 'PseudoBR',
    isConditional: ({ opcode }) => OPPOSITES.has(opcode.name),
    createJump: (target) => target.fn.createInstr('PseudoBR', [blockOperand(target)]),
  }),
  invert: ({ opcode, operands }) => ({ opcode: OPPOSITES.get(opcode) as string, operands }),
};
