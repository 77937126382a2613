import {
  type Block,
  type BranchRules,
  blockOperand,
  type Condition,
  type Instr,
  immediate,
  type Operand,
  ordinaryBranches,
  useOf,
} from 'mirpipe';
import { ALWAYS, isPredicated } from './instrs';
import { instructionSetOf } from './subtarget';

/** Condition codes come in pairs that differ in the lowest bit. */
const CODE_NAMES = 'eq ne hs lo mi pl vs vc hi ls ge lt gt le al'.split(' ');
const JUMPS = { arm: 'B', thumb1: 'tB', thumb2: 't2B' };

const codeOperand = (code: number): Operand => ({
  ...immediate(code),
  comment: `/* CC::${CODE_NAMES[code]} */`,
});

function createJump(target: Block): Instr {
  const { fn } = target;
  const set = instructionSetOf(fn.target.subtarget);
  const predicate = set === 'arm' ? [] : [codeOperand(ALWAYS), useOf(fn.target.tables.noRegister)];
  return fn.createInstr(JUMPS[set], [blockOperand(target), ...predicate]);
}

function invert({ opcode, operands }: Condition): Condition | undefined {
  const code = operands[1];
  if (code?.kind !== 'immediate' || code.value >= ALWAYS) return undefined;
  return { opcode, operands: operands.with(1, codeOperand(Number(code.value) ^ 1)) };
}

export const branches: Partial<BranchRules> = {
  ...ordinaryBranches({
    isJump: (instr) => /^(t2|t)?B$/.test(instr.opcode.name) && !isPredicated(instr),
    isConditional: ({ opcode }) => /^(t2|t)?Bcc$/.test(opcode.name),
    isPreamble: ({ opcode }) => opcode.name === 't2DoLoopStartTP',
    createJump,
  }),
  invert,
};
