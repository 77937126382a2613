import { aliasing, type Block, cycles, dominators, type Instr, postDominators } from 'mirpipe';
import { getOrCreate } from '../../support';
import type { SinkOptions } from './definition';

/** Finds what could change the memory that a load reads, on its way from one block to a later one. */
export class StoresBetween {
  /** Undefined stands for a path that no load may cross. */
  private readonly known = new Map<Block, Map<Block, Instr[] | undefined>>();

  constructor(private readonly options: SinkOptions) {}

  mayOverwrite(load: Instr, from: Block, to: Block): boolean {
    const stores = getOrCreate(
      getOrCreate(this.known, from, () => new Map()),
      to,
      () => this.find(from, to),
    );
    return !stores || stores.some((store: Instr) => from.fn.get(aliasing).mayConflict(store, load));
  }

  private find(from: Block, to: Block): Instr[] | undefined {
    const blocks = this.blocksBetween(from, to);
    if (!blocks) return undefined;
    const stores = [];
    for (const block of blocks) {
      const instrs = block.instrs.filter((instr) => !instr.isDebug);
      if (instrs.length > this.options.loadInstrsThreshold) return undefined;
      if (instrs.some((instr) => instr.isCall || instr.hasOrderedAccess)) return undefined;
      stores.push(...instrs.filter((instr) => instr.mayStore));
    }
    return stores;
  }

  /** Undefined unless the two blocks always run together, with few enough others between them. */
  private blocksBetween(from: Block, to: Block): Set<Block> | undefined {
    const { fn } = from;
    const after = fn.get(postDominators);
    if (!fn.get(dominators).dominates(from, to) || !after.dominates(to, from)) return undefined;
    const limit = this.options.loadBlocksThreshold + 1;

    const between = new Set([from]);
    for (const block of between) {
      for (const next of block.successors) if (next !== to) between.add(next);
      if (between.size > limit) return undefined;
    }
    // Inside a cycle, LLVM also counts every block that leads to `to` on the next trip.
    const cycle = fn.get(cycles).innermost(to)?.outermost;
    const earlier = new Set(cycle ? [to] : []);
    for (const block of earlier) {
      for (const previous of block.predecessors) {
        if (cycle?.contains(previous) && after.dominates(to, previous)) earlier.add(previous);
      }
      if (block !== to) between.add(block);
      if (between.size > limit) return undefined;
    }
    between.delete(from);
    return between;
  }
}
