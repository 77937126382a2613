import { Trait } from '../target/opcode';
import type { Block } from './block';

/** The successors that a block has when its text lists none: what it names, then what it falls into. */
export function inferSuccessors(block: Block): Block[] {
  const successors = new Set<Block>();
  for (let instr = block.first; instr; instr = instr.next) {
    if (instr.isPhi) continue;
    for (const operand of instr.operands) if (operand.kind === 'block') successors.add(operand.value);
  }
  if (block.next && !block.lastReal?.has(Trait.barrier)) successors.add(block.next);
  return [...successors];
}
