import type { Block } from '../machine/block';
import type { Instr } from '../machine/instr';

/** One thing for each of the two functions. */
export interface Pair<Item> {
  readonly before: Item;
  readonly after: Item;
}

export type Side = keyof Pair<unknown>;
export const SIDES = ['before', 'after'] as const;

export function pairOf<Item>(create: (side: Side) => Item): Pair<Item> {
  return { before: create('before'), after: create('after') };
}

/** What one of the two functions does where they disagree. */
export interface Evidence {
  /** The effect that disagrees; or the block that ends without one. */
  readonly at: Instr | Block;
  /** The blocks that lead there from the entry. */
  readonly path: readonly Block[];
  /** If a value disagrees, the innermost part of it that does. */
  readonly origin?: { readonly description: string; readonly instr: Instr | undefined };
}

/** Inputs on which the two functions were run, and what each gave. */
export interface Counterexample extends Pair<string> {
  readonly inputs: readonly { readonly name: string; readonly value: string }[];
  /** How many more inputs the runs read. */
  readonly omitted: number;
}

export type Verdict =
  | { readonly verdict: 'same' }
  | { readonly verdict: 'unchecked'; readonly reason: string }
  | ({
      readonly verdict: 'differs';
      readonly reason: string;
      readonly counterexample?: Counterexample;
    } & Pair<Evidence>);

/** Thrown where the model ends. */
export class Unchecked extends Error {}

/** Bounds the work on one function, so that time and memory stay in proportion to its size. */
export class Budget {
  private remaining: number;

  constructor(
    instrCount: number,
    private readonly steps = 1_000_000 + 300 * instrCount,
  ) {
    this.remaining = steps;
  }

  renew(): void {
    this.remaining = this.steps;
  }

  spend(steps: number): void {
    this.remaining -= steps;
    if (this.remaining < 0) throw new Unchecked('the proof takes too many steps');
  }
}
