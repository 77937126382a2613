import { type Block, type Cycle, cycles, dominators, type MachineFunction, postDominators } from 'mirpipe';
import { reversePostorder } from 'mirpipe/codegen';
import type { ShrinkWrapContext } from './definition';
import type { FrameUses } from './frame-uses';

/**
 * The part of a function that runs with a frame. Every path into it passes `save`, every path out of
 * it passes `restore`, and each of the two runs exactly when the other does. Neither is in a loop:
 *
 *     loop:  save; restore; if (done) break; use the frame; goto loop
 *
 * has `save` dominate the use and `restore` post-dominate it, yet the use runs with no frame.
 * The points only ever move up their trees, so all growth together takes one walk of each.
 */
export class Region {
  /** Why the region cannot be smaller than the function. Once it is set, the points mean nothing. */
  failure: string | undefined = undefined;
  save: Block;
  restore: Block;

  constructor(
    private readonly fn: MachineFunction,
    private readonly uses: FrameUses,
    private readonly context: ShrinkWrapContext,
    first: Block,
  ) {
    this.save = first;
    this.restore = first;
    this.include(first);
  }

  /** Grows as little as will take in `block`. Undefined stands for what lies beyond the function's exits. */
  include(block: Block | undefined): void {
    const [above, below, forest] = [
      this.fn.get(dominators),
      this.fn.get(postDominators),
      this.fn.get(cycles),
    ];
    let save = block && above.commonDominator(this.save, block);
    let restore = block && below.commonDominator(this.restore, block);
    while (save && restore && save !== this.fn.entry) {
      const loop = forest.innermost(restore);
      if (!above.dominates(save, restore)) save = above.commonDominator(save, restore);
      else if (!below.dominates(restore, save)) restore = below.commonDominator(restore, save);
      else if (this.uses.isInTerminators(restore)) restore = below.parentOf(restore);
      else if (forest.depthOf(save) > forest.depthOf(restore)) save = above.parentOf(save);
      else if (loop) restore = this.leave(loop, restore);
      else {
        [this.save, this.restore] = [save, restore];
        return;
      }
    }
    this.failure ??= restore
      ? 'only the entry block comes before all that needs the frame'
      : 'no one block comes after all that needs the frame';
  }

  /** The nearest block past the loop that all its exits lead to, if there is one and it is wanted. */
  private leave(loop: Cycle, inside: Block): Block | undefined {
    const below = this.fn.get(postDominators);
    let restore: Block | undefined = inside;
    while (restore && loop.contains(restore)) restore = below.parentOf(restore);
    if (!restore) return undefined;
    const isWanted = this.context.decide('leave-loop', doesLlcLeave(loop, inside), { loop, restore }, () => ({
      refused: 'StaysInLoop',
      message: `the restore point could move past the loop, to ${restore}`,
      from: loop.header,
      to: restore,
    }));
    if (isWanted) return restore;
    this.failure = `the frame is needed in the loop at ${loop.header}, which has no plain way out`;
    return undefined;
  }
}

/**
 * llc steps through the immediate post-dominators of the blocks that leave the loop. It gives up if a
 * step gets no further, or if the last is in as many loops as it began in.
 */
function doesLlcLeave(loop: Cycle, inside: Block): boolean {
  const { fn } = inside;
  const [below, forest, { rank }] = [fn.get(postDominators), fn.get(cycles), fn.get(reversePostorder)];
  const steps = loop.blocks
    .filter(({ successors }) => successors.some((successor) => !loop.contains(successor)))
    .sort((first, second) => rank[first.id] - rank[second.id])
    .map((exiting) => below.parentOf(exiting));
  const last = steps.at(-1);
  return (
    last !== undefined &&
    forest.depthOf(last) < loop.depth &&
    steps.every((step, at) => step !== undefined && step !== (steps[at - 1] ?? inside))
  );
}
