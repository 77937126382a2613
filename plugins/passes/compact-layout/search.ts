import { frequencies } from 'mirpipe';
import { seededRandom } from '../../support';
import type { CompactLayoutOptions } from './definition';
import type { Layout, Piece } from './layout';

/** How far from a cut, in pieces and in bytes, branches are looked at to price a move. */
const NEAR_PIECES = 16;
const NEAR_BYTES = 260;
/** The longest run of pieces that moves at once. */
const LONGEST_RUN = 64;
/** A move that leaves this many more bytes at its cuts is not priced further. */
const HOPELESS = 5;
/** The most that a taken branch can count for, in bytes. It only settles ties. */
const TAKEN_WEIGHT = 0.3;
/** The first temperature, as a share of the longest jump. */
const HEAT = 0.25;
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
  private readonly random: () => number;
  private readonly nearPieces: number;
  private trials = 0;
  private start = 0;
  private middle = 0;
  private end = 0;
  /** How far the pieces of A and B move. */
  private forward = 0;
  private backward = 0;
  /** By block id, what it counts for not to fall into `taken`, and into `otherwise`. */
  private readonly weights: Float64Array;

  constructor(
    private readonly layout: Layout,
    private readonly options: CompactLayoutOptions,
  ) {
    const { fn, order } = layout;
    this.random = seededRandom(options.seed);
    const hasShortForms = order.some(({ forms }) => forms.length > 1 && forms[0].reach[1] < 4 * NEAR_BYTES);
    this.nearPieces = hasShortForms || layout.jumpForms.length > 1 ? NEAR_PIECES : 0;
    this.weights = new Float64Array(2 * fn.blockIdBound);
    for (const { block, taken, otherwise } of order) {
      for (const [index, target] of [taken, otherwise].entries()) {
        const count = target ? fn.get(frequencies).ofEdge(block, target.block) : 0;
        this.weights[2 * block.id + index] = (TAKEN_WEIGHT * count) / (count + 1);
      }
    }
  }

  /** Leaves the layout at the smallest order that it met, and returns that one's size. */
  run(): number {
    const { layout } = this;
    const count = layout.order.length;
    const total = this.options.effort * count;
    const heat = HEAT * layout.jumpForms[layout.jumpForms.length - 1].bytes;
    let best = { order: [...layout.order], bytes: layout.measure() };
    const least = layout.order.reduce((sum, piece) => sum + piece.body + leastExitOf(piece), 0);
    while (this.trials < total && best.bytes > least) {
      const temperature = heat * Math.max(0, 1 - (1.1 * this.trials) / total);
      // Addresses drift as moves are made, so they are measured afresh between rounds.
      for (const last = this.trials + 4 * count; this.trials < last; this.trials++)
        if (this.propose() && this.isAcceptable(-temperature * Math.log(1 - this.random()))) this.swap();
      const bytes = layout.measure();
      if (bytes < best.bytes) best = { order: [...layout.order], bytes };
    }
    layout.order = best.order;
    return layout.measure();
  }

  /** Picks an edge, and a run of pieces at one of its ends to move towards the other. */
  private propose(): boolean {
    const { order } = this.layout;
    const from = order[this.below(order.length)];
    const to = from.taken && this.random() < 0.5 ? from.taken : from.otherwise;
    if (!to) return false;
    switch (this.below(4)) {
      case 0:
        return this.proposeMove(to.position, this.runEnd(to.position, 1), from.position + 1);
      case 1:
        return this.proposeMove(this.runEnd(from.position, -1), from.position, to.position);
      case 2:
        return this.proposeChainMove(to, from);
      default:
        return this.proposeChainMove(from, to);
    }
  }

  private proposeChainMove(moved: Piece, anchor: Piece): boolean {
    const gap =
      this.random() < 0.5 ? this.chainEnd(anchor.position, -1) : this.chainEnd(anchor.position, 1) + 1;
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
    const draw = this.random();
    if (draw < 0.35) return position + step * this.below(Math.abs(last - position) + 1);
    return draw < 0.5 && this.layout.order[last + step] ? this.chainEnd(last + step, step) : last;
  }

  private isAcceptable(limit: number): boolean {
    const { order } = this.layout;
    const { start, middle, end } = this;
    let cost =
      this.costAtCut(order[start - 1], order[middle]) +
      this.costAtCut(order[end - 1], order[start]) +
      this.costAtCut(order[middle - 1], order[end]);
    if (cost > limit + HOPELESS) return false;
    if (this.nearPieces > 0)
      cost +=
        this.costNearEnds(0, start - 1, false, true) +
        this.costNearEnds(start, middle - 1, true, true) +
        this.costNearEnds(middle, end - 1, true, true) +
        this.costNearEnds(end, order.length, true, false);
    return cost <= limit && this.keepsPrologueFirst();
  }

  private costAtCut(piece: Piece, next: Piece | undefined): number {
    const present = this.layout.order[piece.position + 1];
    return this.growthOf(piece, next) + this.weightOf(piece, present) - this.weightOf(piece, next);
  }

  private weightOf({ block, taken, otherwise }: Piece, next: Piece | undefined): number {
    if (!next || (next !== taken && next !== otherwise)) return 0;
    return this.weights[2 * block.id + Number(next === otherwise)];
  }

  /** What the branches near the ends of a stretch grow by. */
  private costNearEnds(first: number, end: number, hasHead: boolean, hasTail: boolean): number {
    const { order } = this.layout;
    let cost = 0;
    let head = first;
    const headEnd = hasHead ? Math.min(end, first + this.nearPieces) : first;
    for (; head < headEnd && order[head].address - order[first].address < NEAR_BYTES; head++)
      cost += this.costWithin(order[head]);
    const tailEnd = hasTail ? Math.max(head, end - this.nearPieces) : end;
    for (let tail = end - 1; tail >= tailEnd && order[end].address - order[tail].end < NEAR_BYTES; tail--)
      cost += this.costWithin(order[tail]);
    return cost;
  }

  private costWithin(piece: Piece): number {
    if (!piece.otherwise) return 0;
    const shift = this.shiftOf(piece);
    if (this.shiftOf(piece.otherwise) === shift && (!piece.taken || this.shiftOf(piece.taken) === shift))
      return 0;
    return this.growthOf(piece, this.layout.order[piece.position + 1]);
  }

  private growthOf(piece: Piece, next: Piece | undefined): number {
    const { taken, otherwise } = piece;
    if (!otherwise) return 0;
    const origin = piece.address + piece.body + this.shiftOf(piece);
    const toTaken = taken ? taken.address + this.shiftOf(taken) - origin : 0;
    return (
      this.layout.exitBytes(piece, next, toTaken, otherwise.address + this.shiftOf(otherwise) - origin) -
      piece.exit
    );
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
    this.trials += (this.end - this.middle) / SHIFTS_PER_TRIAL;
    return !this.layout.order.slice(this.middle, this.end).some((piece) => this.layout.framed.has(piece));
  }

  private swap(): void {
    const { layout, start, middle, end } = this;
    const { order } = layout;
    const moved = order.slice(start, middle);
    for (let position = middle; position < end; position++) order[position - moved.length] = order[position];
    for (let index = 0; index < moved.length; index++) order[end - moved.length + index] = moved[index];
    layout.place(start, end);
    this.forward = this.backward = 0;
    const last = Math.min(order.length, end + this.nearPieces);
    for (let position = Math.max(0, start - 1 - this.nearPieces); position < last; position++)
      order[position].exit += this.growthOf(order[position], order[position + 1]);
    layout.place(start, last);
    this.trials += (end - start) / SHIFTS_PER_TRIAL;
  }

  private below(bound: number): number {
    return Math.floor(this.random() * bound);
  }
}

/** Its branch in the shortest form, and no jump. */
function leastExitOf({ forms, inverseForms }: Piece): number {
  return Math.min(forms[0]?.bytes ?? 0, inverseForms[0]?.bytes ?? Infinity);
}
