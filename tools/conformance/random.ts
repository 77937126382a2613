import { seededRandom } from '../../src/support/random';

/** Choices that depend on the seed alone. */
export class Random {
  /** `next` gives a number from 0 up to 1. */
  constructor(
    seed: number,
    readonly next = seededRandom(seed),
  ) {}

  below(bound: number): number {
    return Math.floor(this.next() * bound);
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  shuffle<Item>(items: readonly Item[]): Item[] {
    return items
      .map((item) => ({ item, rank: this.next() }))
      .sort((first, second) => first.rank - second.rank)
      .map(({ item }) => item);
  }
}
