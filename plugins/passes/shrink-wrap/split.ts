import {
  type Block,
  cycles,
  dominators,
  type MachineFunction,
  postDominators,
  retarget,
  setExit,
} from 'mirpipe';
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
  const { branches, frames } = fn.target;
  if (restore === current.save || restore.predecessors.length < 2 || uses.isInBlock(restore, true))
    return undefined;
  if (!restore.predecessors.every((block) => branches.analyze(block))) return undefined;
  const above = fn.get(dominators);
  if (!above.has(restore) || !fn.get(postDominators).dominates(restore, current.save)) return undefined;
  if (fn.blocks.some((block) => block.isInlineAsmTarget)) return undefined;

  // The blocks that use the frame, and all that can run after one.
  const framed = new Set<Block>();
  for (const block of fn.blocks) {
    if (!framed.has(block) && above.has(block) && uses.isInBlock(block, true)) addReachable(framed, block);
    if (framed.has(fn.entry)) return undefined;
  }
  const splitFrom = restore.predecessors.filter((block) => framed.has(block));
  const bare = restore.predecessors.filter((block) => !framed.has(block));
  if (splitFrom.length === 0 || bare.length === 0) return undefined;

  const forest = fn.get(cycles);
  let save: Block | undefined = splitFrom[0];
  for (const block of splitFrom) save &&= above.commonDominator(save, block);
  while (save && (forest.innermost(save) || save.predecessors.some((block) => framed.has(block))))
    save = above.parentOf(save);
  if (!save || save === current.save) return undefined;

  const afterSave = addReachable(new Set(), save);
  const isLegal =
    !bare.some((block) => afterSave.has(block)) &&
    frames.canHoldPrologue(save) &&
    frames.canHoldEpilogue({ fn, terminators: [], successors: [restore] });
  return isLegal ? { save, restore, splitFrom } : undefined;
}

/** Makes the block for the epilogue. It goes last, so that it parts no block from the one that it falls into. */
export function splitRestore(restore: Block, splitFrom: readonly Block[]): Block {
  const { fn } = restore;
  const { branches } = fn.target;
  const block = fn.createBlock(fn.lastBlock);
  block.setLiveIns(restore.liveIns);
  for (const predecessor of splitFrom) {
    const exit = branches.analyze(predecessor);
    const mayFall = exit?.kind === 'fallthrough' || (exit?.kind === 'conditional' && !exit.otherwise);
    retarget(predecessor, restore, block);
    if (!mayFall || predecessor.next !== restore) continue;
    for (const jump of branches.build(predecessor, { kind: 'jump', target: block })) {
      jump.update({ debugLocation: predecessor.terminators[0]?.debugLocation });
      predecessor.append(jump);
    }
  }
  block.addSuccessor(restore, 1);
  setExit(block, { kind: 'jump', target: restore });
  return block;
}

function addReachable(reached: Set<Block>, start: Block): Set<Block> {
  const pending = [start];
  for (let block = pending.pop(); block; block = pending.pop()) {
    if (reached.has(block)) continue;
    reached.add(block);
    for (const successor of block.successors) pending.push(successor);
  }
  return reached;
}
