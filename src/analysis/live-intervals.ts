import { defineAnalysis } from '../machine/analysis';
import type { Block } from '../machine/block';
import type { MachineFunction } from '../machine/function';
import type { Instr } from '../machine/instr';
import type { VirtualRegister } from '../machine/register';
import { getOrCreate } from '../support/collections';

/** The slots from `start` up to, but without, `end`. */
export interface Segment {
  readonly start: number;
  readonly end: number;
}

/** Where a virtual register, taken as a whole, holds a value. */
export class LiveInterval {
  /** @internal */
  constructor(
    /** In order. No two touch. */
    readonly segments: readonly Segment[],
  ) {}

  /** How many slots it covers. */
  get size(): number {
    return this.segments.reduce((sum, { start, end }) => sum + end - start, 0);
  }

  covers(slot: number): boolean {
    const { segments } = this;
    const segment = segments[countWhile(segments, ({ start }) => start <= slot) - 1];
    return segment !== undefined && slot < segment.end;
  }

  /** Whether the two cannot share a register, even if one is a copy of the other. */
  overlaps({ segments: others }: LiveInterval): boolean {
    let at = 0;
    for (const { start, end } of this.segments) {
      while (at < others.length && others[at].end <= start) at++;
      if (at < others.length && others[at].start < end) return true;
    }
    return false;
  }
}

/**
 * Numbers the function in layout order. Each label has a slot, and each instruction two: it reads at the first, and
 * writes at the second. Debug instructions have none. An interval is worked out when it is first asked for.
 */
export class LiveIntervals {
  private readonly slots = new Map<Instr, number>();
  private readonly spans: Segment[] = [];
  private readonly known = new Map<VirtualRegister, LiveInterval>();

  /** @internal */
  constructor(
    private readonly fn: MachineFunction,
    private readonly version = fn.version,
  ) {
    let slot = 0;
    for (const block of fn.blocks) {
      const start = slot++;
      for (let instr = block.first; instr; instr = instr.next) {
        this.slots.set(instr, slot);
        if (!instr.isDebug) slot += 2;
      }
      this.spans[block.id] = { start, end: slot };
    }
  }

  of(reg: VirtualRegister): LiveInterval {
    if (this.fn.version !== this.version)
      throw new Error('the function has been edited, so get its live intervals again');
    return getOrCreate(this.known, reg, () => new LiveInterval(merge(this.trace(reg))));
  }

  /** The slot at which it reads. A debug instruction gets the slot that follows it. */
  slotOf(instr: Instr): number {
    const slot = this.slots.get(instr.bundleHead ?? instr);
    if (slot === undefined) throw new Error(`'${instr}' was not in the function when it was numbered`);
    return slot;
  }

  spanOf(block: Block): Segment {
    this.fn.requireOwn(block);
    return this.spans[block.id];
  }

  isLiveIn(reg: VirtualRegister, block: Block): boolean {
    return this.of(reg).covers(this.spanOf(block).start);
  }

  /** Goes up from each read until it meets a write. */
  private trace(reg: VirtualRegister): Segment[] {
    const writes = reg.defs
      .map((def) => ({ def, slot: this.slotOf(def.instr) }))
      .sort((first, second) => first.slot - second.slot);
    const segments = writes.map(({ def, slot }) => ({
      start: def.isEarlyClobber ? slot : slot + 1,
      end: slot + 2,
    }));
    const pending: [block: Block, end: number][] = [];
    const liveOut = new Set<Block>();
    const reachEnd = (block: Block) => {
      if (!liveOut.has(block)) pending.push([block, this.spanOf(block).end]);
      liveOut.add(block);
    };
    for (const operand of [...reg.uses, ...reg.defs]) {
      if (!operand.readsRegister) continue;
      const { instr } = operand;
      const source = instr.isPhi ? instr.operands[operand.index + 1] : undefined;
      if (source?.kind === 'block') reachEnd(source.value);
      else pending.push([instr.block, this.slotOf(instr) + 1]);
    }
    for (const [block, end] of pending) {
      const write = writes[countWhile(writes, ({ slot }) => slot + 1 < end) - 1];
      const isLocal = write?.def.instr.block === block;
      segments.push({ start: isLocal ? write.slot + 1 : this.spanOf(block).start, end });
      if (!isLocal) block.predecessors.forEach(reachEnd);
    }
    return segments;
  }
}

/** How many items pass a test, given that those come first. */
function countWhile<Item>(items: readonly Item[], test: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

function merge(segments: Segment[]): Segment[] {
  const merged: { start: number; end: number }[] = [];
  for (const { start, end } of segments.sort((first, second) => first.start - second.start)) {
    const last = merged.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  return merged;
}

export const liveIntervals = defineAnalysis<LiveIntervals>({
  name: 'live-intervals',
  dependsOn: 'instructions',
  compute: (fn) => new LiveIntervals(fn),
});
