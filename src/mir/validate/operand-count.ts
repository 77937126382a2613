import type { Instr } from '../../machine/instr';

/** What is wrong, if the instruction has fewer operands than its opcode. */
export function findOperandShortage({ opcode, operands }: Instr): string | undefined {
  return operands.length < opcode.operands.length
    ? `${opcode.name} needs ${opcode.operands.length} operands, but has ${operands.length}`
    : undefined;
}
