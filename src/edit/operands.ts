import { RegisterFlag, RegisterOperand } from '../machine/operand';

/** The same definition or use for a new instruction, with no claim that the value ends there. */
export function cloneOperand({ reg, flags, subReg }: RegisterOperand): RegisterOperand {
  return new RegisterOperand(reg, flags & (RegisterFlag.def | RegisterFlag.undef), subReg);
}

/** A new use of the same value, or of a part of it, further down. No other use is then known to be the last. */
export function cloneUse({ reg, flags, subReg }: RegisterOperand, part = subReg): RegisterOperand {
  if (reg.isVirtual) reg.clearKillFlags();
  return new RegisterOperand(reg, flags & RegisterFlag.undef, part);
}
