// Walks the two functions side by side, taking the same arm of each pair of forks.

import { getOrCreate, groupBy } from '../support/collections';
import type { Arm, Fork } from './control';
import type { Effect } from './machine';
import type { Memory } from './memory';
import type { Names } from './names';
import { PairSet } from './pair-set';
import type { Stretch, Stretches } from './stretch';
import { Kind, type Term } from './term';
import type { Budget, Pair } from './verdict';

/** A pair of forks that the two functions reach together. */
export interface Meeting {
  /** The first is on a shortest way from the entry. */
  readonly incoming: Link[];
  readonly outgoing: Link[];
  /** The pairs of terms that are taken to be equal here. */
  readonly assumed: PairSet;
}

/** A pair of stretches that run together. */
export interface Link extends Pair<Stretch> {
  /** Undefined at the functions' entry. */
  readonly from: Meeting | undefined;
  /** For each effect before, the position of its counterpart. It stops short at one that has none. */
  readonly partners: readonly number[];
  readonly isReordered: boolean;
  readonly assumed: PairSet;
}

/** Effects that do not line up, whatever their values. */
export interface Misfit extends Pair<Effect | undefined> {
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
  /** Breadth first from the entry, up to the misfit if there is one. */
  readonly links: Link[] = [];
  misfit: Misfit | undefined = undefined;
  /** For a link that ends at a fork, those that may run next. */
  readonly following = new Map<Link, readonly Link[]>();
  private readonly meetings = new Map<Fork, Map<Fork, Meeting>>();

  constructor(
    private readonly sides: Pair<Stretches>,
    private readonly memory: Pair<Memory>,
    private readonly budget: Budget,
  ) {
    const pending: [Meeting | undefined, Arm, Arm][] = [[undefined, sides.before.entry, sides.after.entry]];
    for (const [from, beforeArm, afterArm] of pending) {
      const link = this.link(from, beforeArm, afterArm);
      this.links.push(link);
      from?.outgoing.push(link);
      this.misfit = this.findMisfit(link);
      if (this.misfit) return;
      const [before, after] = [link.before.fork, link.after.fork];
      if (!before || !after) continue;
      const meetings = getOrCreate(this.meetings, before, () => new Map<Fork, Meeting>());
      const meeting = getOrCreate(meetings, after, () => ({
        incoming: [],
        outgoing: [],
        assumed: new PairSet(),
      }));
      this.following.set(link, meeting.outgoing);
      if (meeting.incoming.push(link) > 1) continue;
      const queued = new PairSet();
      for (const [name, arm] of before.arms) {
        const counterpart = after.arms.get(name) as Arm;
        if (queued.add(arm, counterpart)) pending.push([meeting, arm, counterpart]);
      }
    }
  }

  private link(from: Meeting | undefined, beforeArm: Arm, afterArm: Arm): Link {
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

  private findMisfit(link: Link): Misfit | undefined {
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

type Key = (effect: Effect, names: Names) => string;

/** Ways to recognize an effect that has moved, most telling first. */
const KEYS: Key[] = [
  (effect, names) => `${placeOf(effect, names)} ${offsetOf(effect)}`,
  placeOf,
  // A store that two paths have come to share may have lost the name of its place.
  ({ label, args, instr }) => (instr.mayStore ? `${label} ${args.map((arg) => outlineOf(arg, 3))}` : label),
  (effect) => `${effect.label} ${offsetOf(effect)}`,
  labelOf,
];

function labelOf({ label }: Effect): string {
  return label;
}

function offsetOf({ bytes, instr }: Effect): number | undefined {
  return bytes === undefined ? undefined : instr.immediateAt(2);
}

function outlineOf({ kind, label, reg, amount, args }: Term, depth: number): string {
  const inner = depth > 0 ? args.map((arg) => outlineOf(arg, depth - 1)) : '';
  return `${label} ${reg} ${kind === Kind.offset ? amount : ''}(${inner})`;
}

function placeOf({ label, instr }: Effect, names: Names): string {
  return instr.mayStore ? `${label} ${names.ofAccesses(instr)}` : label;
}

/** Only a guess at which effect is which: the order and the values are checked afterwards. */
function pairEffects(before: readonly Effect[], after: readonly Effect[], memory: Pair<Memory>): number[] {
  const [old, fresh] = [memory.before.names, memory.after.names];
  const prefix = (key: Key) => {
    const partners: number[] = [];
    const count = Math.min(before.length, after.length);
    for (let at = 0; at < count && key(before[at], old) === key(after[at], fresh); at++) partners.push(at);
    return partners;
  };
  const inOrder = prefix(labelOf);
  if (before.length !== after.length) {
    const sure = prefix(placeOf);
    return sure.length < inOrder.length ? sure : inOrder;
  }
  const mayBeConfused = before.some((effect, at) => effect.instr.mayStore && before[at + 1]?.instr.mayStore);
  if (inOrder.length === before.length && !mayBeConfused) return inOrder;
  for (const key of KEYS) {
    const others = groupBy(after.toReversed(), (effect) => key(effect, fresh));
    const partners = before.map((effect) => others.get(key(effect, old))?.pop()?.position ?? -1);
    if (!partners.includes(-1)) return partners;
  }
  return inOrder;
}
