import type { Block, Instr, MachineFunction } from 'mirpipe';
import { Trait } from 'mirpipe/codegen';
import type { Skipped } from './definition';

interface Totals {
  instrs: number;
  cycles: number;
  unpredictable: number;
  /** Instructions that act when no lane is active. */
  effects: number;
  /** Blocks that go back up the layout, or nowhere. */
  traps: number;
}

/** Answers questions about runs of consecutive blocks. Runs nest, so each block is read once for them all. */
export class Regions {
  /** Each block's place in the layout, by id. */
  private readonly places: number[];
  /** For each place, the totals of the blocks above it. */
  private readonly above: Totals[];
  /** For each place, the first later one that no edge from the blocks in between passes. */
  private readonly joins: number[];

  constructor({ blocks, blockIdBound }: MachineFunction) {
    const places = new Array<number>(blockIdBound);
    for (let place = 0; place < blocks.length; place++) places[blocks[place].id] = place;
    this.places = places;

    const totals: Totals = { instrs: 0, cycles: 0, unpredictable: 0, effects: 0, traps: 0 };
    this.above = [{ ...totals }];
    for (const block of blocks) {
      for (let instr = block.first; instr; instr = instr.next) add(totals, instr);
      const goesBack = block.successors.some((successor) => places[successor.id] <= places[block.id]);
      if (goesBack || block.successors.length === 0) totals.traps++;
      this.above.push({ ...totals });
    }

    this.joins = new Array<number>(blocks.length);
    for (let place = blocks.length - 1; place >= 0; place--) {
      const farthest = blocks[place].successors.reduce((most, { id }) => Math.max(most, places[id]), 0);
      this.joins[place] = this.joinAtOrAfter(place + 1, farthest);
    }
  }

  /**
   * Why a wave with no active lane must go from `from` straight to `to`, and not on through `first`.
   * A loop is such a reason, since its exit test may never pass without a lane:
   *
   *     from:  S_CBRANCH_EXECZ to
   *     first: $vcc = V_CMP ...          ; all zeros with no lane
   *            S_CBRANCH_VCCZ first
   *     to:
   */
  needToSkip(from: Block, first: Block, to: Block): string | undefined {
    const [branch, start, end] = [from, first, to].map(({ id }) => this.places[id]);
    if (start <= branch || end < start) return 'it does not skip forward over a run of blocks';
    if (this.total('effects', first, to) > 0) return 'the skipped code would act with no lane active';
    if (this.total('traps', first, to) > 0) return 'the skipped code might never end with no lane active';
    return this.joinAtOrAfter(start, end) === end ? undefined : 'the skipped code branches past its end';
  }

  between(first: Block, to: Block): Skipped {
    return {
      instrs: this.total('instrs', first, to),
      cycles: this.total('cycles', first, to),
      unpredictable: this.total('unpredictable', first, to),
    };
  }

  private total(key: keyof Totals, first: Block, to: Block): number {
    return this.above[this.places[to.id]][key] - this.above[this.places[first.id]][key];
  }

  private joinAtOrAfter(start: number, end: number): number {
    let place = start;
    while (place < end) place = this.joins[place];
    return place;
  }
}

function add(totals: Totals, instr: Instr): void {
  if (instr.has(Trait.meta)) return;
  const { block } = instr;
  const { lanes } = block.fn.target;
  const isInlineAsm = instr.has(Trait.inlineAsm);
  // A jump to the next block changes nothing.
  const changesCourse = instr.isBranch && block.successors.some((successor) => successor !== block.next);
  totals.instrs += isInlineAsm ? lanes.inlineAsmLength(instr) : 1;
  totals.cycles += latencyOf(instr);
  if (isInlineAsm || changesCourse || lanes.waitsForMemory(instr)) totals.unpredictable++;
  if (lanes.actsWithNoLane(instr)) totals.effects++;
}

/** The members of a bundle start one cycle apart. */
function latencyOf({ opcode, bundled, block }: Instr): number {
  if (bundled.length > 0)
    return bundled.reduce((most, member) => Math.max(most, latencyOf(member)), 0) + bundled.length - 1;
  const { tables, subtarget } = block.fn.target;
  return tables.latency(opcode, subtarget.cpu) ?? 1;
}
