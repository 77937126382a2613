import { Random } from '../../src/support/random';

export const range = (count) => Array.from({ length: count }, (_, index) => index);

/** Returns a function that draws a whole number below its argument. */
export function seeded(seed) {
  const random = new Random(seed);
  return (bound) => random.below(bound);
}
