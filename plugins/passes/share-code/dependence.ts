import { aliasing, Effect, hasEffect, type Instr, type RegisterOperand } from 'mirpipe';
import { physicalOf, shapesFrame } from 'mirpipe/codegen';

const IMPURE = Effect.load | Effect.store | Effect.ordered;

/** Whether nothing may pass the instruction. */
export function isBarrier(instr: Instr): boolean {
  return hasEffect(instr, Effect.opaque | Effect.hiddenState) || shapesFrame(instr);
}

/** Whether neither writes a register that the other names, leaving aside the operands of `first` that `isIgnored` picks. */
export function shareNoRegister(
  first: Instr,
  second: Instr,
  isIgnored?: (operand: RegisterOperand) => boolean,
): boolean {
  for (let index = 0; index < first.operands.length; index++) {
    const operand = first.operands[index];
    if (operand.kind !== 'register' || !isVariable(operand) || isIgnored?.(operand)) continue;
    if (second.writes(operand.reg) || (operand.isDef && second.reads(operand.reg))) return false;
  }
  return !(
    first.isCall &&
    second.registerOperands.some((operand) => isVariable(operand) && first.writes(operand.reg))
  );
}

function isVariable(operand: RegisterOperand): boolean {
  const reg = physicalOf(operand);
  return !reg.isNone && !reg.isConstant;
}

/** Whether their accesses and other effects can happen in either order. */
export function shareNoMemory(first: Instr, second: Instr): boolean {
  if (!hasEffect(first, IMPURE) || !hasEffect(second, IMPURE)) return true;
  if (hasEffect(first, Effect.ordered) || hasEffect(second, Effect.ordered)) return false;
  return !first.fn.get(aliasing).mayConflict(first, second);
}

/** Whether two instructions of one block, neither a barrier, can change places. */
export function areIndependent(first: Instr, second: Instr): boolean {
  return shareNoRegister(first, second) && shareNoMemory(first, second);
}
