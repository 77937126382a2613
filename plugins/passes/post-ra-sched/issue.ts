import type { Instr, Target } from 'mirpipe';
import { Trait } from 'mirpipe/codegen';
import type { Estimate } from './definition';
import type { Graph, Node } from './graph';

/** Follows a region's instructions as an in-order machine starts them. */
export class Issue {
  cycle = 0;
  private groups = 0;
  private members: readonly Instr[] = [];
  /** For each slot that the members take, the units that could serve. */
  private taken: readonly number[] = [];
  private readonly readyAt: number[];

  constructor(
    private readonly target: Target,
    private readonly width: number,
    /** By node. */
    private readonly slots: readonly (readonly number[])[],
  ) {
    this.readyAt = slots.map(() => 0);
  }

  get estimate(): Estimate {
    return { cycles: this.cycle + 1, groups: this.groups };
  }

  /** Whether the node, whose predecessors have all started, can start in this cycle. */
  admits({ instr, index }: Node): boolean {
    if (this.readyAt[index] > this.cycle) return false;
    const slots = this.slots[index];
    if (slots.length === 0 || this.members.length === 0) return true;
    return (
      this.taken.length + slots.length <= this.width &&
      canAssign([...this.taken, ...slots], 0, 0) &&
      this.target.scheduling.canJoin(instr, this.members)
    );
  }

  advance(): void {
    this.cycle++;
    this.members = [];
    this.taken = [];
  }

  start({ instr, index, outgoing }: Node): void {
    if (this.slots[index].length > 0) {
      const isFirst = this.members.length === 0;
      if (isFirst) this.groups++;
      this.members = isFirst ? [instr] : [...this.members, instr];
      this.taken = isFirst ? this.slots[index] : [...this.taken, ...this.slots[index]];
    }
    for (const { to, latency } of outgoing)
      this.readyAt[to.index] = Math.max(this.readyAt[to.index], this.cycle + latency);
  }

  /** Starts the node in the first cycle that admits it. */
  wait(node: Node): void {
    while (!this.admits(node)) this.advance();
    this.start(node);
  }
}

/** Makes machines, each at the start of the graph's region. */
export function machinesFor({ nodes, exit }: Graph, target: Target): () => Issue {
  const { scheduling } = target;
  const slots = (exit ? [...nodes, exit] : nodes).map(({ instr }) =>
    instr.has(Trait.meta) ? [] : scheduling.slots(instr),
  );
  const width = scheduling.issueWidth(target);
  return () => new Issue(target, width, slots);
}

/** Whether each slot from `at` on can have a unit of its own. A slot that names no unit needs none. */
function canAssign(slots: readonly number[], at: number, busy: number): boolean {
  if (at === slots.length) return true;
  if (slots[at] === 0) return canAssign(slots, at + 1, busy);
  for (let free = slots[at] & ~busy; free !== 0; free &= free - 1)
    if (canAssign(slots, at + 1, busy | (free & -free))) return true;
  return false;
}
