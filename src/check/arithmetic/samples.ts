// Concrete values to try. The same function always gets the same ones.

import type { Target } from '../../machine/target/target';
import type { Link } from '../product';
import type { Goal } from '../prover';
import { Kind, type Term } from '../term';
import { type Budget, type Pair, pairOf, type Side } from '../verdict';
import { constant, type Expression, hashOf } from './expression';
import { Evaluator, Visit } from './values';
import { partOfWhole, wholeOf } from './widths';

const EDGES = [
  0n,
  1n,
  -1n,
  2n,
  ...[7n, 8n, 15n, 16n, 31n, 32n, 63n].flatMap((bit) => [1n << bit, (1n << bit) - 1n, -(1n << bit)]),
];

function randomBits(seed: string): bigint {
  return (BigInt(hashOf(seed)) << 32n) | BigInt(hashOf(`${seed}'`));
}

/**
 * A value for the name. Early rounds give small numbers, which make the plainest counterexamples. Later ones
 * mix in edge cases, the neighbours of `hints`, and values that other names get too.
 */
export function sample(name: string, round: number, hints: readonly bigint[]): bigint {
  const random = randomBits(`${round} ${name}`);
  const choice = Number(random >> 44n);
  const kind = round < 3 ? 0 : (round % 4 === 0 ? round >> 2 : choice >> 12) % 8;
  const nudge = BigInt((choice % 3) - 1);
  if (kind === 0) return 1n + (random % 12n);
  if (kind === 1) return (random % 7n) - 3n;
  if (kind === 2) return EDGES[choice % EDGES.length];
  if (kind === 3) return BigInt.asIntN(1 + (choice % 32), random);
  if (kind === 4) return sample('shared', 4 * round + 1, hints) + BigInt(choice % 4 === 0);
  return kind < 7 && hints.length > 0 ? hints[(choice >> 2) % hints.length] + nudge : random;
}

const FINGERPRINT_SEEDS = [0, 1, 2];

/**
 * Values of terms on the shortest way to their link, with a made-up function for each unknown one.
 * Terms that are equal on every path have equal fingerprints, so this tells which proofs are worth trying.
 */
export class Fingerprints {
  private readonly paths: Pair<Fingerprint[]>;

  constructor(target: Target, budget: Budget) {
    this.paths = pairOf((side) =>
      FINGERPRINT_SEEDS.map((seed) => new Fingerprint(target, budget, side, seed)),
    );
  }

  mayBeEqual(goal: Omit<Goal, 'parent'>): boolean {
    return FINGERPRINT_SEEDS.every((seed) => this.agree(goal, seed));
  }

  /** Of two conditions. */
  mayBeOpposite(goal: Omit<Goal, 'parent'>): boolean {
    return !FINGERPRINT_SEEDS.some((seed) => this.agree(goal, seed));
  }

  private agree({ link, before, after }: Omit<Goal, 'parent'>, seed: number): boolean {
    const [one, other] = [this.paths.before[seed].at(link, before), this.paths.after[seed].at(link, after)];
    const width = Math.min(one.width, other.width);
    return one.slice(0, width).value === other.slice(0, width).value;
  }
}

class Fingerprint extends Evaluator {
  private readonly visits = new Map<Link, Visit>();
  private readonly links = new Map<Visit, Link>();

  constructor(
    target: Target,
    budget: Budget,
    private readonly side: Side,
    private readonly seed: number,
  ) {
    super(target, budget);
  }

  at(link: Link, term: Term): Expression {
    const way: Link[] = [];
    for (let each: Link | undefined = link; each && !this.visits.has(each); each = each.from?.incoming[0])
      way.push(each);
    for (const each of way.reverse()) {
      const visit = new Visit(each[this.side], each.from && this.visits.get(each.from.incoming[0]));
      this.visits.set(each, visit);
      this.links.set(visit, each);
    }
    return this.valueOf(this.visits.get(link) as Visit, term);
  }

  protected anything(width: number): Expression {
    return constant(0, width);
  }

  protected unknown(visit: Visit, term: Term, args: readonly Expression[]): Expression {
    const { reg, label, output, kind } = term;
    if (reg && !reg.isVirtual)
      return partOfWhole(reg, this.named(wholeOf(reg, this.target).name), this.target);
    if (reg) return constant(0, 64);
    // An unknown value has no known width, and a byte is the least that it can have.
    const inputs = args.map((arg) => `${(arg.value as bigint) & 0xffn}`);
    if (term.operation?.commutes) inputs.sort();
    if (kind !== Kind.outcome) return this.named(`${label} ${output} ${inputs}`);
    const { partners } = this.links.get(visit) as Link;
    return this.named(
      `${visit.number} ${this.side === 'before' ? partners[term.amount] : term.amount} ${output}`,
    );
  }

  /** The last seed gives small values, for which a comparison is less often one-sided. */
  private named(name: string): Expression {
    const bits = randomBits(`${this.seed} ${name}`);
    return constant(this.seed === FINGERPRINT_SEEDS.length - 1 ? bits % 3n : bits, 64);
  }
}
