import { aliasing, allocated, type Instr, type RegisterOperand, shapesFrame, Trait } from 'mirpipe';

const ORDERED = Trait.call | Trait.sideEffects | Trait.terminator | Trait.convergent;

/** Whether nothing may pass the instruction. */
export function isBarrier(instr: Instr): boolean {
  return (
    instr.has(Trait.inlineAsm) ||
    instr.bundled.length > 0 ||
    (!instr.isCall && instr.operands.some(({ kind }) => kind === 'register-mask')) ||
    instr.fn.target.meaning.hasHiddenState(instr) ||
    shapesFrame(instr)
  );
}

function isOrdered(instr: Instr): boolean {
  return instr.has(ORDERED) || instr.hasOrderedAccess || instr.mayRaiseFloatException;
}

/** Whether the instruction does nothing but set its results, from its operands and perhaps from memory. */
export function onlyComputes(instr: Instr): boolean {
  return !isOrdered(instr) && !instr.mayStore && !isBarrier(instr);
}

/** Whether neither writes a register that the other names, leaving aside the operands of `first` that `isIgnored` picks. */
export function shareNoRegister(
  first: Instr,
  second: Instr,
  isIgnored?: (operand: RegisterOperand) => boolean,
): boolean {
  const operands = first.registerOperands.filter((operand) => isVariable(operand) && !isIgnored?.(operand));
  return (
    !operands.some(({ reg, isDef }) => second.writes(reg) || (isDef && second.reads(reg))) &&
    !(
      first.isCall &&
      second.registerOperands.some((operand) => isVariable(operand) && first.writes(operand.reg))
    )
  );
}

function isVariable(operand: RegisterOperand): boolean {
  const reg = allocated(operand);
  return !reg.isNone && !reg.isConstant;
}

/** Whether their accesses and other effects can happen in either order. */
export function shareNoMemory(first: Instr, second: Instr): boolean {
  const isPure = (instr: Instr) => !instr.has(Trait.load | Trait.store) && !isOrdered(instr);
  if (isPure(first) || isPure(second)) return true;
  return !isOrdered(first) && !isOrdered(second) && !first.fn.get(aliasing).mayConflict(first, second);
}

/** Whether two instructions of one block, neither a barrier, can change places. */
export function areIndependent(first: Instr, second: Instr): boolean {
  return shareNoRegister(first, second) && shareNoMemory(first, second);
}
