import type { Assignment, BranchForm, Instr, SizeRules } from 'mirpipe';
import { Trait } from 'mirpipe/codegen';
import { ANY_DISTANCE, LOOP_PASSES } from 'mirpipe/target';
import { movesFor } from './immediates';

function bytesOf(instr: Instr, registerOf: Assignment): number {
  if (instr.isCopy) return registerOf(instr.registerAt(0)) === registerOf(instr.registerAt(1)) ? 0 : 4;
  if (instr.has(Trait.meta)) return 0;
  const { name, size } = instr.opcode;
  const constant = instr.operands[1];
  if ((name === 'MOVi32imm' || name === 'MOVi64imm') && constant.kind === 'immediate')
    return 4 * movesFor(constant.value, name === 'MOVi32imm' ? 32 : 64);
  return name.startsWith('MOVaddr') || name === 'LOADgot' ? 8 : size || 4;
}

/** Beyond its reach, a branch is turned round to skip a jump. */
const reaching = (limit: number): BranchForm[] => [
  { bytes: 4, reach: [-limit, limit - 4] },
  { bytes: 8, reach: ANY_DISTANCE },
];
const JUMP = [{ bytes: 4, reach: ANY_DISTANCE }];
const [BIT_TEST, BRANCH] = [reaching(2 ** 15), reaching(2 ** 20)];

export const sizes: Partial<SizeRules> = {
  areKnown: true,
  banks: ['gpr64common', 'fpr128'],
  // A late scheduler parts the sequences that the outliner would find equal.
  enlargingPasses: [...LOOP_PASSES, 'postmisched'],
  bytesOf,
  branchForms: (_, condition) => (!condition ? JUMP : condition.opcode.startsWith('TB') ? BIT_TEST : BRANCH),
};
