import type { Block } from '../machine/block';
import { setExit } from './branches';

/** Adds an empty block after `previous`, which control enters in the state in which it enters `model`. */
export function createStandIn(model: Block, previous: Block): Block {
  const block = model.fn.createBlock(previous);
  block.setAttributes({ callFrameSize: model.attributes.callFrameSize });
  block.setLiveIns(model.liveIns);
  return block;
}

/** Adds a block after `previous` that only goes on to `target`. */
export function createJumpBlock(target: Block, previous: Block): Block {
  const block = createStandIn(target, previous);
  block.addSuccessor(target, 1);
  setExit(block, { otherwise: target });
  return block;
}

/** Appends a copy of each of the block's instructions to another block. */
export function copyInstrs(block: Block, to: Block): void {
  for (const instr of block.instrs) to.append(instr.clone());
}

/** Whether nothing can get to the block. */
export function isDeadBlock(block: Block): boolean {
  return block.predecessors.length === 0 && !block.isAddressTaken && block !== block.fn.entry;
}

/** Erases the block if nothing leads to it, and then each successor that this leaves so. Returns those erased. */
export function eraseUnreachable(start: Block): Set<Block> {
  const erased = new Set<Block>();
  const pending = [start];
  for (let block = pending.pop(); block; block = pending.pop()) {
    if (!isDeadBlock(block) || erased.has(block)) continue;
    for (const successor of block.successors) pending.push(successor);
    block.fn.eraseBlock(block);
    erased.add(block);
  }
  return erased;
}
