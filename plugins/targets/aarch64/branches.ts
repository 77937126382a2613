import {
  type BranchRules,
  blockOperand,
  type Condition,
  immediate,
  opposites,
  ordinaryBranches,
} from 'mirpipe';

const OPPOSITE_TESTS = opposites([
  ['CBZW', 'CBNZW'],
  ['CBZX', 'CBNZX'],
  ['TBZW', 'TBNZW'],
  ['TBZX', 'TBNZX'],
]);

/** Branches whose first operand is a condition code. Codes come in pairs that differ in the lowest bit. */
const CODED = /^(Bcc|CB[WX]Pr[ir]|CB[BH]AssertExt)$/;
/** This code and its pair both mean "always". */
const ALWAYS = 14;

function invert({ opcode, operands }: Condition): Condition | undefined {
  const opposite = OPPOSITE_TESTS.get(opcode);
  if (opposite) return { opcode: opposite, operands };
  const [code] = operands;
  if (code.kind !== 'immediate' || code.value >= ALWAYS) return undefined;
  return { opcode, operands: operands.with(0, immediate(Number(code.value) ^ 1)) };
}

export const branches: Partial<BranchRules> = {
  ...ordinaryBranches({
    isJump: ({ opcode }) => opcode.name === 'B',
    isConditional: ({ opcode }) => OPPOSITE_TESTS.has(opcode.name) || CODED.test(opcode.name),
    createJump: (target) => target.fn.createInstr('B', [blockOperand(target)]),
  }),
  invert,
};
