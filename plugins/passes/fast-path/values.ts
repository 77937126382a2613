import { type Block, type Instr, type PhysicalRegister, type Web, type WebCopy, Webs } from 'mirpipe';
import { physicalOf } from 'mirpipe/codegen';
import { getOrCreate } from '../../support';
import type { Region } from './region';
import type { Frameless } from './registers';

/** A web in one of the general registers. */
export interface Value {
  readonly web: Web;
  readonly home: PhysicalRegister;
  readonly neighbours: Set<Value>;
  readonly blocks: Set<Block>;
}

/** The values of a region, and which of them are live together. */
export class Values {
  /** In the order in which they end, which suits coloring. */
  readonly all: Value[];
  readonly copies: { instr: Instr; destination: Value; source: Value }[];
  private readonly webs: Webs;
  private readonly byWeb = new Map<Web, Value>();

  constructor(
    private readonly frameless: Frameless,
    region: Region,
  ) {
    const { blocks } = region;
    this.webs = new Webs(blocks[0].fn, (instr) => this.isIdleInPlace(instr), {
      blocks,
      registers: frameless.general,
    });
    const owners = new Map(this.webs.all.flatMap((web) => web.operands.map((operand) => [operand, web])));
    const bodies = blocks.map((block) =>
      frameless.bodyOf(block).flatMap((instr) => instr.registerOperands.toReversed()),
    );
    // Frame code, and what follows an epilogue, expect their values at home.
    const inBodies = new Set(bodies.flat());
    for (const [operand, web] of owners) web.root.isPinned ||= !inBodies.has(operand);
    for (const [at, block] of blocks.entries()) {
      if (frameless.code.epilogues.has(block))
        for (const web of block.successors.flatMap((next) => this.websInto(next))) web.isPinned = true;
      const leaving = region.onward(block).flatMap((next) => this.websInto(next));
      const named = bodies[at].flatMap((operand) => owners.get(operand)?.root ?? []);
      for (const web of [...new Set([...leaving, ...named.toReversed()])].reverse())
        this.valueOf(web).blocks.add(block);
      if (at > 0) for (const web of this.websInto(block)) this.valueOf(web).blocks.add(block);
    }
    this.all = [...this.byWeb.values()];
    for (const value of this.all)
      for (const { root } of value.web.neighbours) {
        const other = this.byWeb.get(root);
        if (!other || other === value) continue;
        value.neighbours.add(other);
        other.neighbours.add(value);
      }
    const rank = ({ instr }: WebCopy) => blocks.indexOf(instr.block);
    this.copies = this.webs.copies
      .toSorted((first, second) => rank(first) - rank(second))
      .map(({ instr, destination, source }) => ({
        instr,
        destination: this.valueOf(destination),
        source: this.valueOf(source),
      }));
  }

  /** What an exit expects, each value in its home. */
  liveInto(exit: Block): Value[] {
    return this.websInto(exit).map((web) => this.valueOf(web));
  }

  private websInto(block: Block): Web[] {
    return this.frameless.general.flatMap((home) => this.webs.liveInto(block, home) ?? []);
  }

  private valueOf({ root: web }: Web): Value {
    return getOrCreate(this.byWeb, web, () => {
      const home = this.frameless.general.find(({ units }) =>
        units.includes(web.units[0]),
      ) as PhysicalRegister;
      return { web, home, neighbours: new Set(), blocks: new Set() };
    });
  }

  /** Whether the instruction is a copy that would do nothing if its two values shared a register. */
  private isIdleInPlace(instr: Instr): boolean {
    if (!instr.isCopy || instr.defs.length > 1 || this.frameless.isFrameCode(instr)) return false;
    const [to, from] = [physicalOf(instr.registerAt(0)), physicalOf(instr.registerAt(1))];
    const [toWhole, fromWhole] = [this.frameless.wholeOf(to), this.frameless.wholeOf(from)];
    return (
      toWhole !== undefined && fromWhole !== undefined && toWhole.indexOf(to) === fromWhole.indexOf(from)
    );
  }
}
