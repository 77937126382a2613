import { defineAnalysis } from '../machine/analysis';
import type { Block } from '../machine/block';
import type { MachineFunction } from '../machine/function';
import { type DepthFirstSearch, depthFirst } from './order';

/** A strongly connected region: a loop, or an irreducible one that can be entered at several blocks. */
export class Cycle {
  readonly parent: Cycle | undefined = undefined;
  readonly children: Cycle[] = [];
  /** The blocks that are in no child; the header is the first. */
  readonly ownBlocks: Block[];
  /** The blocks that control can enter at; the header is the first. */
  readonly entries: Block[];
  /** 1 for an outermost cycle. */
  readonly depth: number = 1;
  /** The outermost cycle as last found, so that deep nests are not climbed again and again. */
  private shortcut: Cycle = this;

  /** @internal */
  constructor(
    private readonly forest: CycleForest,
    readonly header: Block,
  ) {
    this.ownBlocks = [header];
    this.entries = [header];
  }

  get isReducible(): boolean {
    return this.entries.length === 1;
  }

  get outermost(): Cycle {
    let root = this.shortcut;
    while (root.parent) root = root.parent.shortcut;
    for (let cycle: Cycle = this; cycle.shortcut !== root; ) {
      const next = cycle.shortcut.parent as Cycle;
      cycle.shortcut = root;
      cycle = next;
    }
    return root;
  }

  /** Those of its children too. */
  get blocks(): Block[] {
    const nested: Cycle[] = [this];
    for (const cycle of nested) for (const child of cycle.children) nested.push(child);
    return nested.flatMap((cycle) => cycle.ownBlocks);
  }

  /** The block that leads to the header and nowhere else, if it is the only way in. */
  get preheader(): Block | undefined {
    const outside = this.header.predecessors.filter((block) => !this.contains(block));
    return this.isReducible && outside.length === 1 && outside[0].successors.length === 1
      ? outside[0]
      : undefined;
  }

  contains(block: Block): boolean {
    let cycle = this.forest.innermost(block);
    while (cycle && cycle.depth > this.depth) cycle = cycle.parent;
    return cycle === this;
  }
}

export class CycleForest {
  /** Each cycle comes before its parent. */
  readonly all: Cycle[] = [];
  private readonly cycleOfBlock: (Cycle | undefined)[];

  /** @internal */
  constructor(fn: MachineFunction) {
    this.cycleOfBlock = new Array(fn.blockIdBound).fill(undefined);
    this.discover(fn);
    for (const cycle of this.all.toReversed())
      if (cycle.parent) (cycle as { depth: number }).depth = cycle.parent.depth + 1;
  }

  innermost(block: Block): Cycle | undefined {
    return this.cycleOfBlock[block.id];
  }

  /** 0 outside every cycle. */
  depthOf(block: Block): number {
    return this.cycleOfBlock[block.id]?.depth ?? 0;
  }

  /**
   * A block heads a cycle if one of its descendants in the search leads back to it. The cycle is
   * what reaches those edges backwards without leaving the descendants. Going from the last block
   * to the first finds inner cycles before outer ones.
   */
  private discover(fn: MachineFunction): void {
    const search = fn.get(depthFirst);
    const pending: Block[] = [];
    for (let rank = search.preorder.length - 1; rank >= 0; rank--) {
      const header = search.preorder[rank];
      const sources = header.predecessors;
      for (let at = 0; at < sources.length; at++)
        if (search.isAncestor(header, sources[at])) pending.push(sources[at]);
      if (pending.length > 0) this.gather(new Cycle(this, header), pending, search);
    }
  }

  private gather(cycle: Cycle, pending: Block[], search: DepthFirstSearch): void {
    const { header } = cycle;
    this.all.push(cycle);
    this.cycleOfBlock[header.id] = cycle;
    for (let block = pending.pop(); block; block = pending.pop()) {
      const known = this.cycleOfBlock[block.id]?.outermost;
      if (known === cycle) continue;
      if (known) {
        (known as { parent: Cycle }).parent = cycle;
        cycle.children.push(known);
      } else {
        this.cycleOfBlock[block.id] = cycle;
        cycle.ownBlocks.push(block);
      }
      for (const entry of known?.entries ?? [block]) {
        let isEnteredFromOutside = false;
        for (const source of entry.predecessors) {
          if (search.isAncestor(header, source)) pending.push(source);
          else isEnteredFromOutside ||= search.hasReached(source);
        }
        if (isEnteredFromOutside) cycle.entries.push(entry);
      }
    }
  }
}

export const cycles = defineAnalysis<CycleForest>({
  name: 'cycles',
  dependsOn: 'control-flow',
  compute: (fn) => new CycleForest(fn),
});
