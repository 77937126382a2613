import { type Block, dominators } from 'mirpipe';
import { countInstrs, reversePostorder } from 'mirpipe/codegen';
import { findDeadEnds } from './frame-code';
import type { Frameless } from './registers';

/** These keep the work for one function bounded. The blocks nearest the root are the ones taken. */
const MOST_BLOCKS = 96;
const MOST_INSTRS = 1000;
const ROUNDS = 64;

/** Blocks that can run with no frame, each on a frameless way from the root to an epilogue. */
export class Region {
  /** In reverse postorder. Empty if there is no such way. */
  blocks: Block[];
  /** The blocks outside that it leads to, other than by way of an epilogue. */
  exits: Block[] = [];
  /** The blocks that run with the frame: the exits, and all after them as far as an epilogue. */
  framed = new Set<Block>();
  /** The exits that keep their unwind directives to themselves; see `findDeadEnds`. */
  sealed = new Set<Block>();
  private deadEnds: ReadonlySet<Block> | undefined = undefined;
  /** How often each block runs, and each exit is taken, for one run of the root. */
  private visits = new Map<Block, number>();
  /** The chance of getting from each block to an epilogue without an exit. */
  private chances = new Map<Block, number>();

  constructor(private readonly frameless: Frameless) {
    const { root } = frameless.code;
    const found = new Set<Block>();
    let room = MOST_INSTRS;
    const offer = (block: Block) => {
      if (found.size === MOST_BLOCKS || found.has(block)) return;
      const size = countInstrs(block, room);
      if (size > room || !frameless.canRun(block)) return;
      found.add(block);
      room -= size;
    };
    offer(root);
    for (const block of found) for (const next of this.onward(block)) offer(next);
    const { rank } = root.fn.get(reversePostorder);
    this.blocks = [...found].sort((first, second) => rank[first.id] - rank[second.id]);
    this.drop([]);
  }

  /** The successors that still have the frame. */
  onward(block: Block): readonly Block[] {
    return this.frameless.code.epilogues.has(block) ? [] : block.successors;
  }

  visitsOf(block: Block): number {
    return this.visits.get(block) ?? 0;
  }

  chanceOf(block: Block): number {
    return this.chances.get(block) ?? 0;
  }

  /** Takes blocks out, with those that are then of no use or that lead to an exit that cannot be one. */
  drop(unwanted: readonly Block[]): void {
    for (let going = unwanted; ; ) {
      this.keepConnected(new Set(this.blocks.filter((block) => !going.includes(block))));
      going = this.findBadExits();
      if (going.length === 0) break;
    }
    this.estimate();
  }

  private keepConnected(allowed: ReadonlySet<Block>): void {
    const { root, epilogues } = this.frameless.code;
    const reached = new Set(allowed.has(root) ? [root] : []);
    for (const block of reached)
      for (const next of this.onward(block)) if (allowed.has(next)) reached.add(next);
    const useful = new Set([...reached].filter((block) => epilogues.has(block)));
    for (const block of useful)
      for (const earlier of block.predecessors) if (reached.has(earlier)) useful.add(earlier);
    this.blocks = this.blocks.filter((block) => useful.has(block));
    const targets = new Set(this.blocks.flatMap((block) => this.onward(block)));
    this.exits = [...targets].filter((block) => !useful.has(block));
    this.framed = new Set(this.exits);
    for (const block of this.framed) for (const next of this.onward(block)) this.framed.add(next);
  }

  /** The blocks that must go for the exits to be legal. */
  private findBadExits(): Block[] {
    const { fn } = this.frameless.code.root;
    const leadingTo = (exits: Block[]) =>
      this.blocks.filter((block) => this.onward(block).some((next) => exits.includes(next)));
    const blocked = this.exits.filter((exit) => !this.frameless.canEnterWithPrologue(exit));
    this.sealed.clear();
    if (blocked.length > 0 || this.exits.length < 2 || fn.target.frames.allowsSeveralPrologues(fn))
      return leadingTo(blocked);

    this.deadEnds ??= findDeadEnds(fn, this.frameless.code);
    for (const exit of this.exits)
      if (this.deadEnds.has(exit) && !this.framed.has(exit.predecessors[0])) this.sealed.add(exit);
    const others = this.exits.filter((exit) => !this.sealed.has(exit));
    if (others.length < 2) return [];
    const tree = fn.get(dominators);
    const fork = others.reduce((first, second) => tree.commonDominator(first, second) as Block);
    return this.blocks.includes(fork) ? [fork] : leadingTo(others.filter((exit) => exit !== fork));
  }

  private estimate(): void {
    const { blocks, exits, visits, chances } = this;
    const { root, epilogues } = this.frameless.code;
    visits.clear();
    chances.clear();
    const inside = new Set(blocks);
    const edgesInto = [...blocks, ...exits].map(
      (block) => [block, block.predecessors.filter((earlier) => inside.has(earlier))] as const,
    );
    // Without a loop, one round in this order settles every figure.
    const hasLoop = edgesInto.some(([, earlier], at) => earlier.some((from) => blocks.indexOf(from) >= at));
    for (let round = 0; round < (hasLoop ? ROUNDS : 1); round++) {
      for (const [block, earlier] of edgesInto)
        visits.set(
          block,
          block === root ? 1 : sum(earlier, (from) => this.visitsOf(from) * from.probabilityOf(block)),
        );
      for (const block of blocks.toReversed()) {
        const chance = sum(block.successors, (next) => block.probabilityOf(next) * this.chanceOf(next));
        chances.set(block, epilogues.has(block) ? 1 : chance);
      }
    }
  }
}

export function sum<Item>(items: readonly Item[], amountOf: (item: Item) => number): number {
  return items.reduce((total, item) => total + amountOf(item), 0);
}
