/**
 * Choices that depend on the seed alone, so that a search gives the same result each time. All are integers:
 * V8 allocates a fraction that one function hands to another.
 */
export class Random {
  private state = 0;

  constructor(seed: number) {
    this.state = Math.imul(seed + 1, 0x9e3779b9);
  }

  /** From 0 up to `bound`. */
  below(bound: number): number {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) | 0;
    return ((this.state >>> 8) * bound * 2 ** -24) | 0;
  }

  chance(percent: number): boolean {
    return this.below(100) < percent;
  }

  /** With the mean as the temperature, this is how much worse a move may make things in simulated annealing. */
  exponential(mean: number): number {
    return (-mean * Math.log((this.below(1024) + 1) / 1024)) | 0;
  }
}
