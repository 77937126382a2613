import { frequencies } from 'mirpipe';
import { Random } from '../../support';
import { leastBytesOf } from './bound';
import type { CompactLayoutOptions } from './definition';
import type { Form, Layout, Piece } from './layout';

/** How far from a cut, in pieces, branches are looked at to price a move. */
const NEAR_PIECES = 32;
/** A form that reaches further than this is seldom what a branch lacks. */
const SHORT_REACH = 1000;
/** The longest run of pieces that moves at once. */
const LONGEST_RUN = 32;
/** Costs are in units of which a byte has this many. */
const BYTE = 256;
/** A move that is this much over its limit is not priced further. */
const HOPELESS = 4 * BYTE;
/** The most that a taken branch can count for. It only settles ties. */
const TAKEN_WEIGHT = 0.1 * BYTE;
/** The first temperature, for each byte of the longest jump. */
const HEAT = 0.25 * BYTE;
/** The temperature falls in at least this many steps. */
const FEWEST_ROUNDS = 6;
/** Making a move costs as much as a trial for each time that this many pieces shift. */
const SHIFTS_PER_TRIAL = 100;

/**
 * Simulated annealing on the order of blocks. Every move swaps two neighbouring stretches:
 *
 *     ... | A | B | ...   =>   ... | B | A | ...
 *       start middle end
 *
 * Only branches near the three cuts can change their size, so a trial takes constant time.
 */
export class Search {
  private readonly random: Random;
  /** How far the short forms reach. Only branches this near to a cut can become short, or cease to be. */
  private readonly nearBytes: number;
  /** Those that had a jump or a long branch when the layout was last measured. */
  private wasteful: Piece[] = [];
  private trials = 0;
  private start = 0;
  private middle = 0;
  private end = 0;
  /** How far the pieces of A and B move. */
  private forward = 0;
  private backward = 0;
  /** The pieces whose branches the present move resizes, and by how much. The first `resizedCount` are in use. */
  private readonly resized: Piece[] = [];
  private readonly growths: number[] = [];
  private resizedCount = 0;

  constructor(
    private readonly layout: Layout,
    private readonly options: CompactLayoutOptions,
  ) {
    this.random = new Random(options.seed);
    this.nearBytes = layout.order.reduce(
      (reach, { form }) => Math.max(reach, shortReachOf(form)),
      shortReachOf(layout.jumpForm),
    );
  }

  /** Leaves the layout at the smallest order that it met, and returns that one's size. */
  run(): number {
    const { layout } = this;
    let best = { order: [...layout.order], bytes: layout.measure() };
    const least = leastBytesOf(layout);
    if (best.bytes <= least) return best.bytes;
    for (const piece of layout.order) weigh(piece);
    const total = this.options.effort * layout.order.filter(isWasteful).length;
    const round = Math.min(3 * layout.order.length, Math.ceil(total / FEWEST_ROUNDS));
    const heat = HEAT * layout.longJumpBytes;
    while (this.trials < total && best.bytes > least) {
      this.wasteful = layout.order.filter(isWasteful);
      this.runRound(this.trials + round, Math.max(0, heat * (1 - (1.1 * this.trials) / total)) | 0);
      // Addresses drift as moves are made, so they are measured afresh between rounds.
      const bytes = layout.measure();
      if (bytes < best.bytes) best = { order: [...layout.order], bytes };
    }
    layout.order = best.order;
    return layout.measure();
  }

  private runRound(last: number, temperature: number): void {
    for (; this.trials < last; this.trials++)
      if (this.propose() && this.isAcceptable(this.random.exponential(temperature))) this.swap();
  }

  /** Picks an edge, and a run of pieces at one of its ends to move towards the other. */
  private propose(): boolean {
    const { random } = this;
    const among = random.chance(35) ? this.wasteful : this.layout.order;
    const from = among[random.below(among.length)];
    const to = from.taken && random.chance(60) ? from.taken : from.otherwise;
    if (!to) return false;
    const draw = random.below(100);
    if (draw < 42) return this.proposeMove(to.position, this.runEnd(to.position, 1), from.position + 1);
    if (draw < 70) return this.proposeMove(this.runEnd(from.position, -1), from.position, to.position);
    const moved = random.chance(50) ? to : from;
    const anchor = moved === to ? from : to;
    const gap = random.chance(50)
      ? this.chainEnd(anchor.position, -1)
      : this.chainEnd(anchor.position, 1) + 1;
    return this.proposeMove(this.chainEnd(moved.position, -1), this.chainEnd(moved.position, 1), gap);
  }

  /** Sets the cuts for moving the pieces `first` to `last` to just before `gap`. */
  private proposeMove(first: number, last: number, gap: number): boolean {
    const { order } = this.layout;
    this.start = Math.min(gap, first);
    this.middle = gap < first ? first : last + 1;
    this.end = Math.max(gap, last + 1);
    const { start, middle, end } = this;
    if (start === 0 || middle === end) return false;
    if (order[start - 1].isGlued || order[middle - 1].isGlued || order[end - 1].isGlued) return false;
    this.forward = order[end - 1].end - order[middle].address;
    this.backward = order[start].address - order[middle].address;
    return true;
  }

  /** The last piece, in this direction, that control reaches or comes from without a jump. */
  private chainEnd(position: number, step: 1 | -1): number {
    const { order } = this.layout;
    let last = position;
    for (let length = 1; length < LONGEST_RUN; length++, last += step) {
      const earlier = step > 0 ? last : last - 1;
      if (earlier < 0 || earlier + 1 >= order.length) break;
      const next = order[earlier + 1];
      if (order[earlier].otherwise !== next && order[earlier].taken !== next) break;
    }
    return last;
  }

  /** Often the end of the chain, sometimes short of it or a chain further. */
  private runEnd(position: number, step: 1 | -1): number {
    const last = this.chainEnd(position, step);
    const draw = this.random.below(100);
    if (draw < 20) return position + step * this.random.below(Math.abs(last - position) + 1);
    const beyond = last + step;
    return draw < 65 && beyond >= 0 && beyond < this.layout.order.length ? this.chainEnd(beyond, step) : last;
  }

  private isAcceptable(limit: number): boolean {
    const { layout, start, middle, end } = this;
    const { order } = layout;
    this.resizedCount = 0;
    let cost =
      this.costAtCut(order[start - 1], order[middle]) +
      this.costAtCut(order[end - 1], order[start]) +
      this.costAtCut(order[middle - 1], layout.after(end - 1));
    if (cost > limit + HOPELESS) return false;
    if (this.nearBytes > 0) {
      cost +=
        BYTE *
        (this.growthNearEnds(start, middle - 1, true, true) +
          this.growthNearEnds(middle, end - 1, true, true));
      if (cost > limit + HOPELESS) return false;
      cost +=
        BYTE *
        (this.growthNearEnds(0, start - 1, false, true) +
          this.growthNearEnds(end, order.length - 1, true, false));
    }
    return cost <= limit && cost + BYTE * this.growthOfTables() <= limit && this.keepsPrologueFirst();
  }

  private costAtCut(piece: Piece, next: Piece | undefined): number {
    const present = this.layout.after(piece.position);
    return BYTE * this.growthOf(piece, next) + weightOf(piece, present) - weightOf(piece, next);
  }

  /** What the branches near the ends of a stretch grow by. The piece at `last` is left out if a cut follows it. */
  private growthNearEnds(first: number, last: number, hasHead: boolean, hasTail: boolean): number {
    const { order } = this.layout;
    const end = hasTail ? last : last + 1;
    if (first >= end) return 0;
    let growth = 0;
    let head = first;
    const headEnd = hasHead ? Math.min(end, first + NEAR_PIECES) : first;
    for (
      const limit = order[first].address + this.nearBytes;
      head < headEnd && order[head].address < limit;
      head++
    )
      if (leaves(order[head], first, last)) growth += this.growthOf(order[head], this.layout.after(head));
    const tailEnd = hasTail ? Math.max(head, end - NEAR_PIECES) : end;
    for (
      let tail = end - 1, limit = order[last].address - this.nearBytes;
      tail >= tailEnd && order[tail + 1].address > limit;
      tail--
    )
      if (leaves(order[tail], first, last)) growth += this.growthOf(order[tail], order[tail + 1]);
    return growth;
  }

  /** Notes it too, for `swap`. */
  private growthOf(piece: Piece, next: Piece | undefined): number {
    const { taken, otherwise } = piece;
    if (!otherwise) return 0;
    const origin = piece.address + piece.body + this.shiftOf(piece);
    const toTaken = taken ? taken.address + this.shiftOf(taken) - origin : 0;
    const toOtherwise = otherwise.address + this.shiftOf(otherwise) - origin;
    const growth = this.layout.exitBytes(piece, next, toTaken, toOtherwise) - piece.exit;
    if (growth === 0) return 0;
    this.resized[this.resizedCount] = piece;
    this.growths[this.resizedCount++] = growth;
    return growth;
  }

  private growthOfTables(): number {
    const { tableEdges, longJumpBytes } = this.layout;
    const side = ({ position }: Piece) =>
      position < this.start || position >= this.end ? 0 : position < this.middle ? -1 : 1;
    let turned = 0;
    for (const { from, to } of tableEdges) if (side(from) * side(to) < 0) turned += side(to);
    this.trials += Math.floor(tableEdges.length / SHIFTS_PER_TRIAL);
    return turned * longJumpBytes;
  }

  private shiftOf({ position }: Piece): number {
    if (position < this.start || position >= this.end) return 0;
    return position < this.middle ? this.forward : this.backward;
  }

  private keepsPrologueFirst(): boolean {
    const position = this.layout.prologue?.position ?? -1;
    if (position < this.start || position >= this.end) return true;
    if (this.layout.fn.target.frames.keepsUnwindRow) return false;
    if (position >= this.middle) return true;
    this.trials += Math.floor((this.end - this.middle) / SHIFTS_PER_TRIAL);
    return !this.layout.order.slice(this.middle, this.end).some((piece) => this.layout.framed.has(piece));
  }

  private swap(): void {
    const { layout, start, middle, end } = this;
    const { order } = layout;
    const moved = order.slice(start, middle);
    for (let position = middle; position < end; position++) order[position - moved.length] = order[position];
    for (let index = 0; index < moved.length; index++) order[end - moved.length + index] = moved[index];
    for (let index = 0; index < this.resizedCount; index++) this.resized[index].exit += this.growths[index];
    layout.place(Math.max(0, start - 1 - NEAR_PIECES), Math.min(order.length, end + NEAR_PIECES));
    this.trials += Math.floor((end - start) / SHIFTS_PER_TRIAL);
  }
}

/** Whether the piece has a target outside a stretch. */
function leaves({ taken, otherwise }: Piece, first: number, last: number): boolean {
  if (otherwise === undefined) return false;
  if (otherwise.position < first || otherwise.position > last) return true;
  return taken !== undefined && (taken.position < first || taken.position > last);
}

function shortReachOf({ forward, longer }: Form): number {
  return longer && forward < SHORT_REACH ? Math.max(forward, shortReachOf(longer)) : 0;
}

function isWasteful(piece: Piece): boolean {
  return piece.exit > piece.leastExit;
}

function weigh(piece: Piece): void {
  const { block, taken, otherwise } = piece;
  const weightTo = (target: Piece | undefined) => {
    const count = target ? block.fn.get(frequencies).ofEdge(block, target.block) : 0;
    return Math.round((TAKEN_WEIGHT * count) / (count + 1)) | 0;
  };
  piece.takenWeight = weightTo(taken);
  piece.otherwiseWeight = weightTo(otherwise);
}

function weightOf(piece: Piece, next: Piece | undefined): number {
  return next === piece.otherwise ? piece.otherwiseWeight : next === piece.taken ? piece.takenWeight : 0;
}
