import { defineAnalysis } from '../machine/analysis';
import type { Block } from '../machine/block';
import type { MachineFunction } from '../machine/function';
import { getOrCreate } from '../support/collections';
import { type Cycle, cycles } from './cycles';
import { depthFirst } from './order';

/** How often LLVM assumes that a loop with no exit goes round. */
const ENDLESS_TRIPS = 4096;

export interface Frequencies {
  /** How many times the block is expected to run for each call of the function. */
  of(block: Block): number;
  ofEdge(from: Block, to: Block): number;
}

/**
 * Works from the innermost cycles outwards. A unit of mass put on a cycle's header flows along the
 * edges by their probabilities; the share that leaves gives the number of trips. The enclosing
 * cycle then treats the whole of it as one block with those exits. An irreducible cycle is taken
 * to be entered at its header.
 */
function computeFrequencies(fn: MachineFunction): Float64Array {
  const forest = fn.get(cycles);
  const order = fn.get(depthFirst).postorder.toReversed();
  // The blocks directly in each cycle, and the headers of its children. `undefined` is the function itself.
  const members = new Map<Cycle | undefined, Block[]>();
  for (const block of order) {
    const cycle = forest.innermost(block);
    getOrCreate(members, cycle, () => []).push(block);
    if (cycle?.header === block) getOrCreate(members, cycle.parent, () => []).push(block);
  }

  const mass = new Float64Array(fn.blockIdBound);
  const summaries = new Map<Cycle | undefined, { trips: number; exits: Map<Block, number> }>();
  for (const region of [...forest.all, undefined]) {
    const blocks = members.get(region) as Block[];
    const exits = new Map<Block, number>();
    const childDepth = (region?.depth ?? 0) + 1;
    let leaving = 0;
    const send = (target: Block, amount: number) => {
      let cycle = forest.innermost(target);
      if (cycle === region) {
        if (target !== region?.header) mass[target.id] += amount;
        return;
      }
      while (cycle && cycle.depth > childDepth) cycle = cycle.parent;
      if (cycle && cycle.parent === region) mass[cycle.header.id] += amount;
      else {
        exits.set(target, (exits.get(target) ?? 0) + amount);
        leaving += amount;
      }
    };
    for (const block of blocks) {
      const amount = block === blocks[0] ? 1 : mass[block.id];
      const cycle = forest.innermost(block);
      const inner = cycle === region ? undefined : summaries.get(cycle);
      if (inner) for (const [target, share] of inner.exits) send(target, amount * share * inner.trips);
      else
        for (let at = 0; at < block.successors.length; at++)
          send(block.successors[at], amount * block.probabilityAt(at));
    }
    summaries.set(region, { trips: leaving > 0 ? 1 / leaving : ENDLESS_TRIPS, exits });
  }

  // So far each block's mass is relative to its cycle's header, and a header's to the enclosing cycle's.
  mass[fn.entry.id] = 1;
  for (const block of order) {
    const cycle = forest.innermost(block);
    const region = cycle?.header === block ? cycle.parent : cycle;
    if (region) mass[block.id] *= mass[region.header.id];
    if (cycle?.header === block) mass[block.id] *= summaries.get(cycle)?.trips ?? 1;
  }
  return mass;
}

export const frequencies = defineAnalysis<Frequencies>({
  name: 'frequencies',
  dependsOn: 'control-flow',
  compute(fn) {
    // Rounding makes blocks that run equally often compare equal, however their mass was summed.
    const values = computeFrequencies(fn).map(Math.fround);
    return {
      of: (block) => values[block.id],
      ofEdge: (from, to) => values[from.id] * from.probabilityOf(to),
    };
  },
});

/** How many times as much a call of a `hot` function counts as one of an ordinary function. */
const HOT = 10;

/**
 * How much it matters that the function is fast, for passes that pay for speed with code. A profile
 * or the source marks functions `cold` and `hot`.
 */
export function heatOf(fn: MachineFunction): number {
  if (fn.optimizesForSize || fn.ir?.has('cold')) return 0;
  return fn.ir?.has('hot') ? HOT : 1;
}
