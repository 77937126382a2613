import type { Instr, Operand, SinkingRules } from 'mirpipe';
import { isSameOperand } from 'mirpipe/codegen';
import { isPredicated } from './conditions';

const ARITHMETIC = /^(t2|t)?(SUB|ADD)(rr|ri|i3|i8)$/;

function isSameValue(first: Operand, second: Operand): boolean {
  return first.kind === 'register' && second.kind === 'register'
    ? first.reg === second.reg
    : isSameOperand(first, second);
}

/**
 * Whether the flags that the instruction can set make the comparison after it needless:
 *
 *     %2 = SUB %0, %1        %2 = ADD %0, %1
 *     CMP %0, %1             CMP %2, %0        ; a test for overflow
 */
function canReplaceComparison(instr: Instr): boolean {
  const [, prefix, operation] = ARITHMETIC.exec(instr.opcode.name) ?? [];
  if (!operation || isPredicated(instr)) return false;
  let next = instr.next;
  while (next?.isDebug) next = next.next;
  const comparisons = prefix === 't' ? /^tCMP(r|i8)$/ : /^(t2)?CMPr[ri]$/;
  if (!next || !comparisons.test(next.opcode.name)) return false;

  const [left, right] = next.operands;
  const compares = (first: Operand, second: Operand) =>
    isSameValue(left, first) && isSameValue(right, second);
  // Thumb1 lists the flags that it sets before its inputs.
  const [first, second] = instr.operands.slice(prefix === 't' ? 2 : 1);
  return operation === 'SUB'
    ? compares(first, second) || compares(second, first)
    : compares(instr.operands[0], first);
}

export const sinking: Partial<SinkingRules> = { prefersToStay: canReplaceComparison };
