const DRAWS = 2 ** 24;

/** Choices that depend on the seed alone, so that a search gives the same result each time. */
export class Random {
  private state = 0;

  constructor(seed: number) {
    this.state = Math.imul(seed + 1, 0x9e3779b9);
  }

  /** From 0 up to `bound`. The hot searches use only integers: V8 allocates a fraction that a function returns. */
  below(bound: number): number {
    const state = (Math.imul(this.state, 1664525) + 1013904223) | 0;
    this.state = state;
    return ((((state ^ (state >>> 15)) >>> 8) * bound) / DRAWS) | 0;
  }

  /** From 0 up to 1. */
  fraction(): number {
    return this.below(DRAWS) / DRAWS;
  }

  chance(percent: number): boolean {
    return this.below(100) < percent;
  }

  /** With the mean as the temperature, this is how much worse a move may make things in simulated annealing. */
  exponential(mean: number): number {
    return (-mean * Math.log((this.below(1024) + 1) / 1024)) | 0;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  /** Picks an item and removes it. The others may change their order. */
  take<Item>(items: Item[]): Item {
    const index = this.below(items.length);
    const item = items[index];
    items[index] = items[items.length - 1];
    items.pop();
    return item;
  }

  shuffle<Item>(items: readonly Item[]): Item[] {
    return items
      .map((item) => ({ item, rank: this.fraction() }))
      .sort((first, second) => first.rank - second.rank)
      .map(({ item }) => item);
  }
}
