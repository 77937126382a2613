import { seededRandom } from '../../support';
import { firstOf } from './bank';
import type { RecolorOptions } from './definition';
import type { Value } from './graph';
import type { Term } from './terms';

/** The first temperature, in bytes. */
const HEAT = 0.3;
/** What it counts for, in bytes, to leave the allocator's choice. It only settles ties. */
const CHANGE_WEIGHT = 0.01;
/** Looking at this many neighbours takes as long as measuring one instruction. */
const NEIGHBOURS_PER_TERM = 32;
/** A value with more terms than this is slow to price, so it is tried no more often than one with this many. */
const FEW_TERMS = 3;

/**
 * Simulated annealing on the colors of values. A move takes an instruction that could be shorter, and gives
 * one of its values another color. Neighbours that had the color take a free one, or the one that was given up,
 * which may displace others in turn.
 */
export class Search {
  private readonly random: () => number;
  /** The terms that could be shorter, and some that have since become as short as they can. */
  private readonly open: Term[] = [];
  private readonly moved: Value[] = [];
  private readonly formerColors: number[] = [];
  private readonly touched: Term[] = [];
  private readonly newBytes: number[] = [];
  /** How much of those lists the present move uses. Emptying a list would give up its storage. */
  private movedCount = 0;
  private touchedCount = 0;
  private stamp = 0;
  private work = 0;
  private saving = 0;

  constructor(
    terms: readonly Term[],
    private readonly options: RecolorOptions,
  ) {
    this.random = seededRandom(options.seed);
    for (const term of terms) this.list(term);
  }

  /** Leaves the values with their new colors. Returns the bytes that those save. */
  run(): number {
    const { open } = this;
    const budget = this.options.effort * open.length;
    while (this.work < budget && open.length > 0) {
      const at = this.below(open.length);
      const term = open[at];
      if (term.bytes === term.least) {
        term.isListed = false;
        open[at] = open[open.length - 1];
        open.pop();
        continue;
      }
      const value = term.values[this.below(term.values.length)];
      const isTried = value.terms.length * this.random() < FEW_TERMS;
      this.work += isTried ? 1 : 0.2;
      if (isTried) this.try(term, value, HEAT * Math.max(0, 1 - (1.25 * this.work) / budget));
    }
    return this.saving;
  }

  private try(term: Term, value: Value, temperature: number): void {
    this.stamp++;
    this.movedCount = 0;
    const isTaken =
      this.propose(term, value) &&
      this.costsAtMost(-temperature * Math.log(1 - this.random())) &&
      this.isAdmitted();
    if (isTaken) this.accept();
    else for (let index = 0; index < this.movedCount; index++) this.moved[index].color = this.formerColors[index];
  }

  private list(term: Term): void {
    if (term.isListed || term.bytes === term.least) return;
    term.isListed = true;
    this.open.push(term);
  }

  private accept(): void {
    for (let index = 0; index < this.touchedCount; index++) {
      const term = this.touched[index];
      this.saving += term.bytes - this.newBytes[index];
      term.setBytes(this.newBytes[index]);
      this.list(term);
    }
  }

  private isAdmitted(): boolean {
    for (let index = 0; index < this.movedCount; index++)
      if (!this.moved[index].admits(this.moved[index].color)) return false;
    return true;
  }

  private propose(term: Term, value: Value): boolean {
    const vacated = value.color;
    const choices = value.allowed & ~(1 << vacated);
    if (choices === 0) return false;
    const wanted = this.random() < 0.7 ? term.colorAt(this.below(term.instr.opcode.operands.length), value.bank) : -1;
    const color = wanted >= 0 && choices & (1 << wanted) ? wanted : this.pick(choices);
    this.assign(value, color);
    // A move that leaves the term as it is may still be the first of two that shorten it.
    const growth = term.measure() - term.bytes;
    if (growth > 0 || (growth === 0 && this.random() > 0.2)) return false;
    const evicts = this.random() < 0.5;
    for (let index = 0; index < this.movedCount; index++) {
      const { neighbours, color: taken } = this.moved[index];
      this.work += neighbours.length / NEIGHBOURS_PER_TERM;
      for (let at = 0; at < neighbours.length; at++) {
        const rival = neighbours[at];
        if (rival.color !== taken) continue;
        const free = evicts ? this.freeColors(rival) : 0;
        const other = taken === color ? vacated : color;
        if (!this.assign(rival, free === 0 ? other : this.pick(free))) return false;
      }
    }
    return true;
  }

  private assign(value: Value, color: number): boolean {
    if (value.stamp === this.stamp || !(value.allowed & (1 << color)))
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

  /** Whether the move adds no more bytes than this. It gives up once what is left to measure cannot make up the loss. */
  private costsAtMost(limit: number): boolean {
    const { touched, newBytes, stamp } = this;
    this.touchedCount = 0;
    let cost = 0;
    let hope = 0;
    for (let index = 0; index < this.movedCount; index++) {
      const { color, original, waste } = this.moved[index];
      cost += CHANGE_WEIGHT * (Number(color !== original) - Number(this.formerColors[index] !== original));
      hope += waste;
    }
    for (let index = 0; index < this.movedCount; index++) {
      const { terms } = this.moved[index];
      for (let at = 0; at < terms.length; at++) {
        const term = terms[at];
        hope -= term.bytes - term.least;
        if (term.stamp === stamp) continue;
        term.stamp = stamp;
        const bytes = term.measure();
        this.work++;
        touched[this.touchedCount] = term;
        newBytes[this.touchedCount++] = bytes;
        cost += bytes - term.bytes;
        if (cost - hope > limit) return false;
      }
    }
    return cost <= limit;
  }

  /** One of a set of colors. Banks list first the registers that are shortest to name, so those are likelier. */
  private pick(colors: number): number {
    let count = 0;
    for (let rest = colors; rest !== 0; rest &= rest - 1) count++;
    let rest = colors;
    for (let skipped = Math.floor(this.random() ** 2 * count); skipped > 0; skipped--) rest &= rest - 1;
    return firstOf(rest);
  }

  private below(bound: number): number {
    return Math.floor(this.random() * bound);
  }
}
