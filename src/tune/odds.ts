import { getOrCreate } from '../support/collections';

/** What a kind of move is expected to save before any is tried, in instructions. It is hopeful, so that each gets tried. */
const FIRST_GUESS = 0.2;
/** How many tries it takes to outweigh a guess. */
const TRUST = 6;
/** One lucky move must not draw the whole search after it. */
const MOST_REWARD = 6;

/** What one kind of move has saved so far, in any function. A kind that is little tried goes by its parent. */
export class Odds {
  private readonly kinds = new Map<string, Odds>();
  private tries = 0;
  private rewards = 0;

  constructor(private readonly parent?: Odds) {}

  /** A narrower kind. */
  of(name: string): Odds {
    return getOrCreate(this.kinds, name, () => new Odds(this));
  }

  get expected(): number {
    if (!this.parent) return FIRST_GUESS;
    return (this.rewards + TRUST * this.parent.expected) / (this.tries + TRUST);
  }

  learn(reward: number): void {
    this.tries++;
    this.rewards += clip(reward);
    this.parent?.learn(reward);
  }
}

export function clip(reward: number): number {
  return Math.min(Math.max(reward, 0), MOST_REWARD);
}
