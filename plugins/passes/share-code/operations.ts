import type { Instr, RegisterOperand } from 'mirpipe';
import { operationOf, whyNeverMerged } from 'mirpipe/codegen';

/** The number of an instruction that is never merged, or that has no like. */
export const UNIQUE = -1;

/** Numbers instructions, so that those which could be merged are equal. */
export class Operations {
  private readonly numbers = new Map<string, number>();

  /** `isNamed` picks the operands whose registers must be the same. */
  constructor(private readonly isNamed: (operand: RegisterOperand) => boolean) {}

  /** This is slow, so ask only about instructions that share a hash with another. */
  numberOf(instr: Instr): number {
    if (whyNeverMerged(instr)) return UNIQUE;
    const operation = operationOf(instr, this.isNamed);
    const number = this.numbers.get(operation) ?? this.numbers.size;
    if (number === this.numbers.size) this.numbers.set(operation, number);
    return number;
  }
}

/** Equal for instructions that could be merged, and for a few others. */
export function hashOf({ opcode, operands }: Instr, countsRegisters: boolean): number {
  let hash = opcode.id;
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    let part = 0;
    if (operand.kind === 'register') part = countsRegisters ? operand.reg.id : 0;
    else if (typeof operand.value === 'number') part = operand.value | 0;
    else if (operand.kind === 'global') part = operand.value.length;
    hash = (Math.imul(hash, 331) + part) & 0x3fffffff;
  }
  return hash;
}
