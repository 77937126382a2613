// Guesses which effect of the second function is which of the first. The order and the values are checked afterwards.

import { groupBy } from '../support/collections';
import type { Effect } from './machine';
import type { Memory } from './memory';
import type { Names } from './names';
import { outlineOf } from './term';
import type { Pair } from './verdict';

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

function placeOf({ label, instr }: Effect, names: Names): string {
  return instr.mayStore ? `${label} ${names.ofAccesses(instr)}` : label;
}

export function pairEffects(
  before: readonly Effect[],
  after: readonly Effect[],
  memory: Pair<Memory>,
): number[] {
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
