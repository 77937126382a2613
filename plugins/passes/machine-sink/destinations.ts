import { type Block, cycles, dominators, frequencies, type Instr, type VirtualRegister } from 'mirpipe';
import { getOrCreate } from '../../support';
import type { SinkContext } from './definition';
import { canReceive, reachesAllUses } from './legality';

/** Chooses the block that an instruction could move to. Valid until the control flow changes. */
export class Destinations {
  private readonly candidates = new Map<Block, readonly Block[]>();

  constructor(private readonly context: SinkContext) {}

  find(instr: Instr, results: readonly VirtualRegister[]): Block | undefined {
    const from = instr.block;
    const usable = this.candidatesOf(from).filter((to) => reachesAllUses(results[0], from, to));
    if (usable.length === 0) return undefined;
    const order = usable.length > 1 ? this.coldestFirst(usable) : usable;
    const to = this.context.decide('successor-order', order, { instr, from })[0];
    if (!to || to === from || !canReceive(to, instr)) return undefined;
    return results.every((reg, index) => index === 0 || reachesAllUses(reg, from, to)) ? to : undefined;
  }

  /**
   * The successors, and the blocks where their paths join again. Here `join` is no successor of `from`,
   * yet it is the only block that the product can move to:
   *
   *     from:   %2 = MUL %0, %1
   *             JE right
   *     left:   JMP join
   *     right:  JS exit         ; this path never needs %2
   *     join:   STORE %2
   */
  private candidatesOf(from: Block): readonly Block[] {
    return getOrCreate(this.candidates, from, () =>
      Array.from(new Set(from.successors.concat(from.fn.get(dominators).childrenOf(from)))),
    );
  }

  private coldestFirst(blocks: readonly Block[]): Block[] {
    const { fn } = blocks[0];
    if (this.context.options.useFrequencies) {
      const frequency = fn.get(frequencies);
      return blocks.toSorted((first, second) => frequency.of(first) - frequency.of(second));
    }
    const forest = fn.get(cycles);
    return blocks.toSorted((first, second) => forest.depthOf(first) - forest.depthOf(second));
  }
}
