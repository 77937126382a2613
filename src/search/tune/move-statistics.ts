import { getOrCreate } from '../../support/collections';

/**
 * What a kind of move is expected to save before any is tried, in instructions for each unit of scope.
 * It is hopeful, so that every kind gets tried.
 */
const FIRST_YIELD = 0.3;
const FIRST_RISK = 0.3;
/** How much scope, or how many tries, it takes to outweigh a guess. */
const TRUST = 5;
/** One lucky move must not draw the whole search after it. */
const MOST_REWARD = 8;

/** What a move can save grows with its function, as it may change the registers of all of it. */
export function scopeOf(instructions: number): number {
  return instructions / 400;
}

export function clip(reward: number): number {
  return Math.min(Math.max(reward, 0), MOST_REWARD);
}

/** How one kind of move has done so far, in any function. Until it has had a few tries, the broader kind's figures stand in. */
export class MoveStatistics {
  private readonly kinds = new Map<string, MoveStatistics>();
  private tries = 0;
  private losses = 0;
  private scope = 0;
  private rewards = 0;

  constructor(
    private readonly parent?: MoveStatistics,
    private readonly hope = 1,
  ) {}

  /** A narrower kind. `hope` is how many times as much as this one it is first expected to save. */
  of(name: string, hope = 1): MoveStatistics {
    return getOrCreate(this.kinds, name, () => new MoveStatistics(this, hope));
  }

  /** The instructions that it is expected to save, for each unit of scope. */
  get yield(): number {
    return this.parent
      ? (this.rewards + TRUST * this.hope * this.parent.yield) / (this.scope + TRUST)
      : FIRST_YIELD;
  }

  /** How likely it is to make a function worse. */
  get risk(): number {
    return this.parent ? (this.losses + TRUST * this.parent.risk) / (this.tries + TRUST) : FIRST_RISK;
  }

  /** `loss` is this move's share of the blame, from 0 to 1. */
  learn(scope: number, reward: number, loss: number): void {
    this.tries++;
    this.losses += loss;
    this.scope += scope;
    this.rewards += reward;
    this.parent?.learn(scope, reward, loss);
  }
}
