// Walks the two functions side by side, taking the same arm of each pair of forks.

import { getOrCreate } from '../support/collections';
import type { Arm, Fork } from './control';
import type { Effect } from './machine';
import type { Memory } from './memory';
import { PairSet } from './pair-set';
import { pairEffects } from './pairing';
import type { Segment, Segments } from './segment';
import type { Budget, Pair } from './verdict';

/** A pair of forks that the two functions reach together. */
export interface CutPoint {
  /** The first is on a shortest way from the entry. */
  readonly incoming: Link[];
  readonly outgoing: Link[];
  /** The pairs of terms that are taken to be equal here. */
  readonly assumed: PairSet;
}

/** A pair of segments that run together. */
export interface Link extends Pair<Segment> {
  /** Undefined at the functions' entry. */
  readonly from: CutPoint | undefined;
  /** For each effect before, the position of its counterpart. It stops short at one that has none. */
  readonly partners: readonly number[];
  readonly isReordered: boolean;
  readonly assumed: PairSet;
}

/** Effects that do not line up, whatever their values. */
export interface Misalignment extends Pair<Effect | undefined> {
  readonly link: Link;
  readonly reason: string;
}

/** The links on a shortest way from the entry, up to and with this one. */
export function wayTo(last: Link): Link[] {
  const links = [];
  for (let link: Link | undefined = last; link; link = link.from?.incoming[0]) links.push(link);
  return links.reverse();
}

export class Product {
  /** Breadth first from the entry, up to the misalignment if there is one. */
  readonly links: Link[] = [];
  misalignment: Misalignment | undefined = undefined;
  /** For a link that ends at a fork, those that may run next. */
  readonly following = new Map<Link, readonly Link[]>();
  private readonly cutPoints = new Map<Fork, Map<Fork, CutPoint>>();

  constructor(
    private readonly sides: Pair<Segments>,
    private readonly memory: Pair<Memory>,
    private readonly budget: Budget,
  ) {
    const pending: [CutPoint | undefined, Arm, Arm][] = [[undefined, sides.before.entry, sides.after.entry]];
    for (const [from, beforeArm, afterArm] of pending) {
      const link = this.link(from, beforeArm, afterArm);
      this.links.push(link);
      from?.outgoing.push(link);
      this.misalignment = this.findMisalignment(link);
      if (this.misalignment) return;
      const [before, after] = [link.before.fork, link.after.fork];
      if (!before || !after) continue;
      const cutPoints = getOrCreate(this.cutPoints, before, () => new Map<Fork, CutPoint>());
      const cutPoint = getOrCreate(cutPoints, after, () => ({
        incoming: [],
        outgoing: [],
        assumed: new PairSet(),
      }));
      this.following.set(link, cutPoint.outgoing);
      if (cutPoint.incoming.push(link) > 1) continue;
      const queued = new PairSet();
      for (const [name, arm] of before.arms) {
        const counterpart = after.arms.get(name) as Arm;
        if (queued.add(arm, counterpart)) pending.push([cutPoint, arm, counterpart]);
      }
    }
  }

  private link(from: CutPoint | undefined, beforeArm: Arm, afterArm: Arm): Link {
    const { sides } = this;
    let [before, after] = [sides.before.from(beforeArm), sides.after.from(afterArm)];
    // Endless loops may start at different points of the same round.
    if (before.isEndless && after.isEndless) {
      const count = Math.max(before.effects.length, after.effects.length);
      if (before.effects.length < count) before = sides.before.run(beforeArm, count);
      if (after.effects.length < count) after = sides.after.run(afterArm, count);
    }
    this.budget.spend(1 + before.effects.length);
    const partners = pairEffects(before.effects, after.effects, this.memory);
    const isReordered = partners.some((partner, position) => partner !== position);
    return { from, before, after, partners, isReordered, assumed: new PairSet() };
  }

  private findMisalignment(link: Link): Misalignment | undefined {
    const { partners } = link;
    const [before, after] = [link.before.effects, link.after.effects];
    if (partners.length < Math.max(before.length, after.length)) {
      const surplus = before.length - after.length;
      const [one, other] = [before[partners.length], after[partners.length]];
      const isBranch = !before[partners.length + 1] && !after[partners.length + 1];
      const reason =
        surplus === 0 || isBranch
          ? 'the effects differ'
          : `an effect is ${surplus > 0 ? 'missing' : 'added'}`;
      return { link, reason, before: one, after: other };
    }
    if (link.isReordered) this.budget.spend(before.length ** 2 / 16);
    for (let first = 0; link.isReordered && first < before.length; first++) {
      for (let second = first + 1; second < before.length; second++) {
        if (partners[first] < partners[second] || this.memory.before.canSwap(before[first], before[second]))
          continue;
        const reason = 'effects that may depend on each other have changed places';
        return { link, reason, before: before[first], after: after[partners[second]] };
      }
    }
    const [arms, otherArms] = [link.before.fork?.arms, link.after.fork?.arms];
    const hasSameArms =
      arms?.size === otherArms?.size && [...(arms?.keys() ?? [])].every((name) => otherArms?.has(name));
    if (hasSameArms) return undefined;
    return { link, reason: 'control goes on in different ways', before: before.at(-1), after: after.at(-1) };
  }
}
