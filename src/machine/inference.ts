import type { Block } from './block';
import type { MachineFunction } from './function';
import { Trait } from './target/opcode';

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

/** Gives their edges to the blocks that list none. */
export function addInferredEdges({ blocks }: MachineFunction): void {
  let hasAdded = false;
  for (const block of blocks) {
    if (block.listsSuccessors) continue;
    for (const successor of inferSuccessors(block)) block.link(successor, 0);
    hasAdded ||= block.successors.length > 0;
  }
  if (!hasAdded) return;
  // llc adds edges block by block, and passes visit predecessors in that order.
  for (const block of blocks) (block.predecessors as Block[]).sort((a, b) => a.sourceStart - b.sourceStart);
}
