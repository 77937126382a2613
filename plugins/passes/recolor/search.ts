import { seededRandom } from '../../support';
import type { RecolorOptions } from './definition';
import type { Value } from './graph';
import type { Term } from './terms';

/** The first temperature, in bytes. */
const HEAT = 0.3;
/** What it counts for, in bytes, to leave the allocator's choice. It only settles ties. */
const CHANGE_WEIGHT = 0.02;
/** The most values that one move recolors. */
const LARGEST_MOVE = 24;
/** Looking at this many neighbours takes as long as measuring one instruction. */
const NEIGHBOURS_PER_TERM = 8;

/**
 * Simulated annealing on the colors of values. A move gives one value the color that an instruction
 * would like it to have. Neighbours that had the color take a free one, or the one that was given up,
 * which may displace others in turn.
 */
export class Search {
  private readonly random: () => number;
  private readonly moved: Value[] = [];
  private readonly formerColors: number[] = [];
  private readonly touched: Term[] = [];
  private readonly newBytes: number[] = [];
  /** How much of those lists the present move uses. Emptying a list would give up its storage. */
  private movedCount = 0;
  private touchedCount = 0;
  private stamp = 0;
  private work = 0;

  constructor(
    private readonly terms: readonly Term[],
    private readonly options: RecolorOptions,
  ) {
    this.random = seededRandom(options.seed);
  }

  /** Leaves the values with their new colors. Returns the bytes that those save. */
  run(): number {
    const { terms } = this;
    const total = () => terms.reduce((sum, term) => sum + term.bytes, 0);
    const before = total();
    const budget = this.options.effort * terms.length;
    for (; this.work < budget; this.work++) {
      const temperature = HEAT * Math.max(0, 1 - (1.25 * this.work) / budget);
      this.stamp++;
      const isLegal = this.propose(terms[this.below(terms.length)]);
      if (isLegal && this.price() <= -temperature * Math.log(1 - this.random())) {
        for (let index = 0; index < this.touchedCount; index++)
          this.touched[index].bytes = this.newBytes[index];
      } else {
        for (let index = 0; index < this.movedCount; index++)
          this.moved[index].color = this.formerColors[index];
      }
      this.movedCount = 0;
    }
    return before - total();
  }

  private propose(term: Term): boolean {
    const value = term.values[this.below(term.values.length)];
    const draw = this.random();
    const wanted =
      draw < 0.5
        ? term.colorAt(this.below(term.instr.operands.length), value)
        : draw < 0.6
          ? value.original
          : -1;
    const color = wanted >= 0 && wanted !== value.color ? wanted : this.pick(value.allowed);
    const vacated = value.color;
    if (color === vacated || !this.assign(value, color)) return false;
    const evicts = this.random() < 0.5;
    for (let index = 0; index < this.movedCount; index++) {
      const current = this.moved[index];
      this.work += current.neighbours.length / NEIGHBOURS_PER_TERM;
      for (const rival of current.neighbours) {
        if (rival.color !== current.color) continue;
        const free = evicts ? this.freeColors(rival) : 0;
        const other = rival.color === color ? vacated : color;
        if (!this.assign(rival, free === 0 ? other : this.pick(free))) return false;
      }
    }
    return true;
  }

  private assign(value: Value, color: number): boolean {
    if (value.stamp === this.stamp || !(value.allowed & (1 << color)) || this.movedCount === LARGEST_MOVE)
      return false;
    value.stamp = this.stamp;
    this.moved[this.movedCount] = value;
    this.formerColors[this.movedCount++] = value.color;
    value.color = color;
    return true;
  }

  private freeColors({ allowed, neighbours }: Value): number {
    let free = allowed;
    for (let index = 0; index < neighbours.length; index++) free &= ~(1 << neighbours[index].color);
    this.work += neighbours.length / NEIGHBOURS_PER_TERM;
    return free;
  }

  /** The bytes that the move adds. */
  private price(): number {
    const { touched, newBytes, stamp } = this;
    this.touchedCount = 0;
    let cost = 0;
    for (let index = 0; index < this.movedCount; index++) {
      const { color, original, terms } = this.moved[index];
      cost += CHANGE_WEIGHT * (Number(color !== original) - Number(this.formerColors[index] !== original));
      for (const term of terms) {
        if (term.stamp === stamp) continue;
        term.stamp = stamp;
        const bytes = term.measure();
        touched[this.touchedCount] = term;
        newBytes[this.touchedCount++] = bytes;
        cost += bytes - term.bytes;
      }
    }
    this.work += this.touchedCount;
    return cost;
  }

  /** One of a set of colors. Banks list first the registers that are shortest to name, so those are likelier. */
  private pick(colors: number): number {
    let count = 0;
    for (let rest = colors; rest !== 0; rest &= rest - 1) count++;
    let rest = colors;
    for (let skipped = Math.floor(this.random() ** 2 * count); skipped > 0; skipped--) rest &= rest - 1;
    return 31 - Math.clz32(rest & -rest);
  }

  private below(bound: number): number {
    return Math.floor(this.random() * bound);
  }
}
