import { createHash } from 'node:crypto';

/** A number from 0 up to 1, and another at each call. */
export type Random = () => number;

export function seeded(seed: number): Random {
  let state = createHash('sha256').update(String(seed)).digest().readUInt32LE() || 1;
  // Marsaglia's xorshift.
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

export function takeAny<Item>(items: Item[], random: Random): Item {
  const index = Math.floor(random() * items.length);
  const item = items[index];
  items[index] = items[items.length - 1];
  items.pop();
  return item;
}
