import { type Instr, immediate, type MachineFunction, type Operand, useOf } from 'mirpipe';
import { Trait } from 'mirpipe/codegen';

/** Condition codes come in pairs that differ in the lowest bit. */
const CODE_NAMES = 'eq ne hs lo mi pl vs vc hi ls ge lt gt le al'.split(' ');

export const [EQUAL, NOT_EQUAL] = [0, 1];
/** The condition code of an instruction that always runs. */
export const ALWAYS = 14;

export function codeOperand(code: number): Operand {
  return { ...immediate(code), comment: `/* CC::${CODE_NAMES[code]} */` };
}

const ALWAYS_OPERAND = codeOperand(ALWAYS);

/** The predicate of an instruction that always runs. */
export function unconditional(fn: MachineFunction): Operand[] {
  return [ALWAYS_OPERAND, useOf(fn.target.tables.noRegister)];
}

export function isPredicated(instr: Instr): boolean {
  if (instr.bundled.some(isPredicated)) return true;
  if (!(instr.opcode.traits & Trait.predicable)) return false;
  const index = instr.opcode.operands.findIndex((operand) => operand.isPredicate);
  return index >= 0 && instr.immediateAt(index) !== ALWAYS;
}
