import {
  type Block,
  cycles,
  dominators,
  exitOf,
  type MachineFunction,
  postDominators,
  retarget,
} from 'mirpipe';
import { appendJump, createJumpBlock, fallsThrough, reachableFrom } from 'mirpipe/codegen';
import type { FramePoints } from './definition';
import type { FrameUses } from './frame-uses';

/**
 * Where paths with and without the frame meet at `restore`, the prologue has to be above their fork.
 * A new block that only the first kind passes lets it move down:
 *
 *     save                    fork
 *     |   \                   |   \
 *     |   use          =>     |   save; use
 *     |   /                   |   restore
 *     restore                 |   /
 *
 * Returns such points, if they are better than those given.
 */
export function planSplit(
  fn: MachineFunction,
  uses: FrameUses,
  current: FramePoints,
): FramePoints | undefined {
  const { restore } = current;
  const { frames } = fn.target;
  if (restore === current.save || restore.predecessors.length < 2 || uses.isInBlock(restore, true))
    return undefined;
  if (!restore.predecessors.every(exitOf)) return undefined;
  const above = fn.get(dominators);
  if (!above.has(restore) || !fn.get(postDominators).dominates(restore, current.save)) return undefined;
  if (fn.blocks.some((block) => block.isInlineAsmTarget)) return undefined;

  if (uses.isInBlock(fn.entry, true)) return undefined;
  // The blocks that use the frame, and all that can run after one.
  const framed = reachableFrom(fn.blocks.filter((block) => above.has(block) && uses.isInBlock(block, true)));
  if (framed.has(fn.entry)) return undefined;
  const splitFrom = restore.predecessors.filter((block) => framed.has(block));
  const bare = restore.predecessors.filter((block) => !framed.has(block));
  if (splitFrom.length === 0 || bare.length === 0) return undefined;

  const forest = fn.get(cycles);
  let save: Block | undefined = splitFrom[0];
  for (const block of splitFrom) save &&= above.commonDominator(save, block);
  while (save && (forest.innermost(save) || save.predecessors.some((block) => framed.has(block))))
    save = above.parentOf(save);
  if (!save || save === current.save) return undefined;

  const afterSave = reachableFrom([save]);
  const isLegal =
    !bare.some((block) => afterSave.has(block)) &&
    frames.canHoldPrologue(save) &&
    frames.canHoldEpilogue({ fn, terminators: [], successors: [restore] });
  return isLegal ? { save, restore, splitFrom } : undefined;
}

/** Makes the block for the epilogue. It goes last, so that it parts no block from the one that it falls into. */
export function splitRestore(restore: Block, splitFrom: readonly Block[]): Block {
  const block = createJumpBlock(restore, restore.fn.lastBlock);
  for (const predecessor of splitFrom) {
    if (predecessor.next === restore && fallsThrough(predecessor)) appendJump(predecessor, restore);
    retarget(predecessor, restore, block);
  }
  return block;
}
