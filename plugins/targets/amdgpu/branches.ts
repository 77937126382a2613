import {
  type Block,
  type BranchRules,
  blockOperand,
  type Exit,
  type Instr,
  opposites,
  ordinaryBranches,
} from 'mirpipe';

const OPPOSITE_TESTS = opposites([
  ['S_CBRANCH_SCC0', 'S_CBRANCH_SCC1'],
  ['S_CBRANCH_VCCZ', 'S_CBRANCH_VCCNZ'],
  ['S_CBRANCH_EXECZ', 'S_CBRANCH_EXECNZ'],
]);

const ordinary = ordinaryBranches({
  isJump: ({ opcode }) => opcode.name === 'S_BRANCH',
  isConditional: ({ opcode }) => OPPOSITE_TESTS.has(opcode.name),
  // Writes of `exec` are terminators only so that no spill lands after them.
  isPreamble: ({ opcode }) => opcode.name.endsWith('_term'),
  createJump: (target) => target.fn.createInstr('S_BRANCH', [blockOperand(target)]),
});

/** The tested register is implicit, yet part of the condition: it may be `undef`. */
function analyze(block: Block): Exit | undefined {
  const exit = ordinary.analyze(block);
  if (exit?.kind !== 'conditional') return exit;
  const { opcode, operands } = exit.condition;
  const branch = block.terminators.find((instr) => instr.opcode.name === opcode);
  return { ...exit, condition: { opcode, operands: branch?.operands ?? operands } };
}

function build(block: Block, exit: Exit): Instr[] {
  const instrs = ordinary.build(block, exit);
  if (exit.kind === 'conditional') instrs[0].spliceOperands(exit.condition.operands.length, Infinity);
  return instrs;
}

export const branches: Partial<BranchRules> = {
  analyze,
  build,
  invert: ({ opcode, operands }) => ({ opcode: OPPOSITE_TESTS.get(opcode) as string, operands }),
};
