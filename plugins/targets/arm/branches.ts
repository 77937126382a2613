import {
  type Block,
  type BranchRules,
  blockOperand,
  type Condition,
  type Instr,
  ordinaryBranches,
} from 'mirpipe';
import { ALWAYS, codeOperand, isPredicated, unconditional } from './conditions';
import { instructionSetOf } from './subtarget';

const JUMPS = { arm: 'B', thumb1: 'tB', thumb2: 't2B' };

function createJump(target: Block): Instr {
  const { fn } = target;
  const set = instructionSetOf(fn.target.subtarget);
  const predicate = set === 'arm' ? [] : unconditional(fn);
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
