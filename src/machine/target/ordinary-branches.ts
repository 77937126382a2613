import type { Block } from '../block';
import type { Instr } from '../instr';
import { blockOperand, type Operand } from '../operand';
import type { BranchRules, Exit } from './rules/branches';

/** The branches of a target whose blocks end in a conditional branch, a jump, or one and then the other. */
export interface OrdinaryBranches {
  isJump(instr: Instr): boolean;
  isConditional(instr: Instr): boolean;
  /** Whether a terminator that does not branch may stand before those that do. */
  isPreamble?(instr: Instr): boolean;
  createJump(target: Block): Instr;
}

/**
 * Derives `analyze` and `build`. A condition is the branch's opcode and its explicit operands, each
 * in its own place, so `invert` has only to change the opcode or one operand.
 */
export function ordinaryBranches(forms: OrdinaryBranches): Pick<BranchRules, 'analyze' | 'build'> {
  function analyze(block: Block): Exit | undefined {
    const terminators = block.terminators;
    while (terminators.length > 0 && forms.isPreamble?.(terminators[0])) terminators.shift();
    const last = terminators.at(-1);
    if (!last) return { kind: 'fallthrough' };
    const otherwise = forms.isJump(last) ? targetOf(last) : undefined;
    if (otherwise && terminators.length === 1) return { kind: 'jump', target: otherwise };

    const [branch] = terminators;
    if (terminators.length !== (otherwise ? 2 : 1) || !forms.isConditional(branch)) return undefined;
    const target = targetOf(branch);
    const operands = branch.operands.filter((operand) => operand.kind !== 'register' || !operand.isImplicit);
    return (
      target && {
        kind: 'conditional',
        condition: { opcode: branch.opcode.name, operands },
        target,
        otherwise,
      }
    );
  }

  function build(block: Block, exit: Exit): Instr[] {
    if (exit.kind !== 'conditional') return exit.kind === 'jump' ? [forms.createJump(exit.target)] : [];
    const { condition, target, otherwise } = exit;
    const copy = (operand: Operand) =>
      operand.kind === 'block'
        ? blockOperand(target)
        : operand.kind === 'register'
          ? operand.clone()
          : operand;
    const branch = block.fn.createInstr(condition.opcode, condition.operands.map(copy));
    return otherwise ? [branch, forms.createJump(otherwise)] : [branch];
  }

  return { analyze, build };
}

/** Maps each opcode of a pair to the other. */
export function opposites(pairs: readonly (readonly [string, string])[]): ReadonlyMap<string, string> {
  return new Map([...pairs, ...pairs.map(([first, second]) => [second, first] as const)]);
}

function targetOf(branch: Instr): Block | undefined {
  return branch.operands.find((operand) => operand.kind === 'block')?.value;
}
