import { Random } from '../../support';
import { firstOf } from './bank';
import type { RecolorOptions } from './definition';
import type { Value } from './graph';
import type { Term } from './terms';

/** Costs are in units of which a byte has this many. Leaving the allocator's choice costs one, which only settles ties. */
const BYTE = 100;
/** The first temperature. */
const HEAT = 30;
/** Work is in units of looking at one neighbour. Measuring an instruction takes this many, and drawing one a fifth of it. */
const MEASURING = 30;
/** A value with more terms than this is slow to price, so it is tried no more often than one with this many. */
const FEW_TERMS = 3;

/**
 * Simulated annealing on the colors of values. A move takes an instruction that could be shorter, and gives
 * one of its values another color. Neighbours that had the color take a free one, or the one that was given up,
 * which may displace others in turn.
 */
export class Search {
  private readonly random: Random;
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
    this.random = new Random(options.seed);
    for (const term of terms) this.list(term);
  }

  /** Leaves the values with their new colors. Returns the bytes that those save. */
  run(): number {
    const { open } = this;
    const budget = this.options.effort * MEASURING * open.length;
    while (this.work < budget && open.length > 0) {
      const at = this.random.below(open.length);
      const term = open[at];
      if (term.bytes === term.least) {
        term.isListed = false;
        open[at] = open[open.length - 1];
        open.pop();
        continue;
      }
      const value = term.values[this.random.below(term.values.length)];
      this.work += MEASURING / 5;
      if (this.random.below(value.terms.length) < FEW_TERMS)
        this.try(term, value, Math.max(0, HEAT * (1 - (1.25 * this.work) / budget)) | 0);
    }
    return this.saving;
  }

  private try(term: Term, value: Value, temperature: number): void {
    this.stamp++;
    this.work += MEASURING;
    this.movedCount = 0;
    const isTaken =
      this.propose(term, value) &&
      this.costsAtMost(this.random.exponential(temperature)) &&
      this.isAdmitted();
    if (isTaken) this.accept();
    else
      for (let index = 0; index < this.movedCount; index++)
        this.moved[index].color = this.formerColors[index];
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
    const wanted = this.random.chance(70)
      ? term.colorAt(this.random.below(term.instr.opcode.operands.length), value.bank)
      : -1;
    const color = wanted >= 0 && choices & (1 << wanted) ? wanted : this.pick(choices);
    this.assign(value, color);
    // A move that leaves the term as it is may still be the first of two that shorten it.
    const growth = term.measure() - term.bytes;
    if (growth > 0 || (growth === 0 && this.random.chance(80))) return false;
    const evicts = this.random.chance(50);
    for (let index = 0; index < this.movedCount; index++) {
      const { neighbours, color: taken } = this.moved[index];
      this.work += neighbours.length;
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
    if (value.stamp === this.stamp || !(value.allowed & (1 << color))) return false;
    value.stamp = this.stamp;
    this.moved[this.movedCount] = value;
    this.formerColors[this.movedCount++] = value.color;
    value.color = color;
    return true;
  }

  private freeColors({ allowed, neighbours }: Value): number {
    let free = allowed;
    for (let index = 0; index < neighbours.length; index++) free &= ~(1 << neighbours[index].color);
    this.work += neighbours.length;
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
      cost += Number(color !== original) - Number(this.formerColors[index] !== original);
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
        this.work += MEASURING;
        touched[this.touchedCount] = term;
        newBytes[this.touchedCount++] = bytes;
        cost += BYTE * (bytes - term.bytes);
        if (cost - BYTE * hope > limit) return false;
      }
    }
    return cost <= limit;
  }

  /** One of a set of colors. Banks list first the registers that are shortest to name, so those are likelier. */
  private pick(colors: number): number {
    let count = 0;
    for (let rest = colors; rest !== 0; rest &= rest - 1) count++;
    let rest = colors;
    for (let skipped = Math.min(this.random.below(count), this.random.below(count)); skipped > 0; skipped--)
      rest &= rest - 1;
    return firstOf(rest);
  }
}
