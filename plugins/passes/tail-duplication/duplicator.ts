import type { Block, MachineFunction } from 'mirpipe';
import { countInstrs, findCopyObstacle, goesStraightOn, isDeadBlock } from 'mirpipe/codegen';
import { costOfCopy, GrowthBudget } from './budget';
import type { Tail, TailContext } from './definition';
import { bypass, extendPhis } from './edges';
import type { Heuristic } from './heuristics';
import { canBypass, isSimple, isTail } from './legality';
import { Rounds } from './rounds';

/** Puts a copy of `tail` at the end of each predecessor given, and erases it if that leaves it dead. */
export type Copier = (tail: Block, predecessors: readonly Block[], context: TailContext) => void;

/**
 * Copies tails until none is worth copying. No block gets the same tail twice, and all growth comes
 * out of one budget, so that it ends soon whatever plugins answer.
 */
export class Duplicator {
  private readonly rounds: Rounds;
  private readonly budget: GrowthBudget;
  /** The pairs of a tail and a predecessor that has had a copy of it; see `pairOf`. */
  private readonly copied = new Set<number>();
  /** Whether anything wants to hear of blocks that are too large. */
  private readonly isWatched: boolean;

  constructor(
    private readonly fn: MachineFunction,
    private readonly context: TailContext,
    private readonly heuristic: Heuristic,
    private readonly copy: Copier,
  ) {
    this.rounds = new Rounds(fn);
    this.budget = new GrowthBudget(fn, context.options.growthLimit);
    this.isWatched = context.remark !== undefined || context.isTapped('duplicate');
  }

  run(): void {
    for (let block = this.rounds.next(); block; block = this.rounds.next()) {
      const tail = block !== this.fn.entry && isTail(block) ? this.describe(block) : undefined;
      const chosen = tail && this.isWanted(tail) ? this.choosePredecessors(tail) : [];
      if (tail && chosen.length > 0) this.duplicate(tail, chosen);
    }
  }

  private describe(block: Block): Tail | undefined {
    const limit = this.isWatched ? Infinity : this.heuristic.sizeLimit(block);
    const size = countInstrs(block, limit);
    if (size > limit) return undefined;
    const simple = isSimple(block);
    const predecessors = block.predecessors.filter(
      (predecessor) =>
        (simple ? canBypass(predecessor, block) : goesStraightOn(predecessor)) &&
        !this.copied.has(this.pairOf(block, predecessor)),
    );
    return predecessors.length > 0 ? { block, predecessors, size, isSimple: simple } : undefined;
  }

  private isWanted(tail: Tail): boolean {
    const { context, heuristic } = this;
    const { block: from, size, predecessors } = tail;
    const obstacle = findCopyObstacle(from);
    if (obstacle) {
      context.remark?.({ kind: 'refused', name: 'Illegal', message: obstacle, from });
      return false;
    }
    // The last copy can take the place of the original.
    if (!this.budget.allows((predecessors.length - 1) * costOfCopy(from))) {
      const message = `${predecessors.length} copies of it would add more than growthLimit allows`;
      context.remark?.({ kind: 'refused', name: 'TooMuchGrowth', message, from });
      return false;
    }
    const limit = heuristic.sizeLimit(from);
    const objection =
      size > limit ? `it has ${size} instructions, and the limit is ${limit}` : heuristic.objection(tail);
    const explain = () => ({ refused: 'NotProfitable', message: objection ?? 'it is small enough', from });
    return context.decide('duplicate', objection === undefined, tail, explain);
  }

  /** The block above falls into the tail for free, so it is asked last, and gains only by swallowing it. */
  private choosePredecessors(tail: Tail): Block[] {
    const { block, predecessors } = tail;
    const above = tail.isSimple ? undefined : block.previous;
    const chosen = predecessors.filter(
      (predecessor) => predecessor !== above && this.offer(tail, predecessor, true, 'it saves a jump'),
    );
    if (!above || !predecessors.includes(above)) return chosen;
    const canMerge = chosen.length + 1 === block.predecessors.length && !block.isAddressTaken;
    const message = canMerge ? 'no other block needs it' : 'falling into it costs nothing';
    return this.offer(tail, above, canMerge, message) ? [...chosen, above] : chosen;
  }

  private offer(tail: Tail, predecessor: Block, proposed: boolean, message: string): boolean {
    return this.context.decide('duplicate-into', proposed, { ...tail, predecessor }, () => ({
      applied: 'Duplicated',
      refused: 'NotProfitable',
      message,
      from: tail.block,
      to: predecessor,
    }));
  }

  private duplicate({ block, size, isSimple }: Tail, predecessors: readonly Block[]): void {
    const { context, rounds } = this;
    const isLeftDead = predecessors.length === block.predecessors.length && !block.isAddressTaken;
    this.budget.spend((predecessors.length - Number(isLeftDead)) * costOfCopy(block));
    for (const neighbour of [block, block.previous, block.next, ...block.successors])
      rounds.revisit(neighbour);
    for (const predecessor of predecessors) {
      this.copied.add(this.pairOf(block, predecessor));
      rounds.revisit(predecessor);
      for (const successor of predecessor.successors) rounds.revisit(successor);
    }

    if (isSimple) {
      for (const predecessor of predecessors) bypass(predecessor, block);
      extendPhis(block, predecessors);
      if (isDeadBlock(block)) this.fn.eraseBlock(block);
    } else {
      this.copy(block, predecessors, context);
      context.count('NumTailDups', predecessors.length);
      context.count('NumTailDupAdded', predecessors.length * size);
    }
    context.count('NumTails');
    if (!isLeftDead) return;
    context.count('NumDeadBlocks');
    context.count('NumTailDupRemoved', size);
  }

  private pairOf(tail: Block, predecessor: Block): number {
    return tail.id * this.fn.blockIdBound + predecessor.id;
  }
}
