import type { Instr } from '../instr';
import { isSameOperand, type Operand } from '../operand';
import type { InstrRules } from './rules/instrs';

/** The bytes that a load or store touches, relative to a register or a stack object. */
export interface AccessRange {
  readonly base: Operand;
  readonly offset: number;
  readonly size: number;
}

/** Derives `areAccessesDisjoint` for a target that can read ranges from its instructions. */
export function disjointRanges(
  rangeOf: (access: Instr) => AccessRange | undefined,
): InstrRules['areAccessesDisjoint'] {
  const plainRangeOf = (access: Instr) =>
    access.hasSideEffects || access.hasOrderedAccess ? undefined : rangeOf(access);
  return (first, second) => {
    const one = plainRangeOf(first);
    const other = one && plainRangeOf(second);
    if (!one || !other || !isSameOperand(one.base, other.base)) return false;
    return one.offset + one.size <= other.offset || other.offset + other.size <= one.offset;
  };
}
