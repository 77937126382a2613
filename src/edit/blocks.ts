import type { Block } from '../machine/block';

/** Appends a copy of each of the block's instructions to another block. */
export function copyInstrs(block: Block, to: Block): void {
  for (const instr of block.instrs) to.append(instr.clone());
}

/** Erases the block if nothing leads to it, and then each successor that this leaves so. Returns those erased. */
export function eraseUnreachable(start: Block): Set<Block> {
  const erased = new Set<Block>();
  const pending = [start];
  for (let block = pending.pop(); block; block = pending.pop()) {
    if (
      block.predecessors.length > 0 ||
      block.isAddressTaken ||
      block === block.fn.entry ||
      erased.has(block)
    )
      continue;
    for (const successor of block.successors) pending.push(successor);
    block.fn.eraseBlock(block);
    erased.add(block);
  }
  return erased;
}
