// What bisection turns on and off. Each change has a name that depends on no order of compilation.

import { groupBy } from '../../support/collections';

/** One run of a pass on one function, or one decision in that run. */
export interface Change {
  readonly file: string;
  readonly function: string;
  readonly pass: string;
  /** Tells it from the function's other runs of the pass, as `machine-cp@framed` does. For LLVM's it is `llvm`. */
  readonly step: string;
  /** The decision's name, and what it is about. */
  readonly decision?: string;
}

export const LLVM_STEP = 'llvm';

export const functionOf = (change: Change) => `${change.file}\0${change.function}`;
export const runOf = (change: Change) => `${functionOf(change)}\0${change.pass}\0${change.step}`;
export const keyOf = (change: Change) => `${runOf(change)}\0${change.decision ?? ''}`;

/** By file and function, whatever order the build took them in. Within a function they stay in the order of events. */
export function sortChanges(changes: Iterable<Change>): Change[] {
  return [...groupBy(changes, functionOf)]
    .sort(([first], [second]) => (first < second ? -1 : 1))
    .flatMap(([, own]) => [...groupBy(own, runOf).values()].flat());
}

/** Which of the session's changes are on, and which of LLVM's. */
export class Selection {
  private readonly keys: ReadonlySet<string>;

  constructor(
    private readonly ours: readonly Change[] | 'all',
    private readonly llvm: readonly Change[] | 'all',
  ) {
    this.keys = new Set([ours, llvm].flatMap((list) => (list === 'all' ? [] : list.map(keyOf))));
  }

  /** Whether the session has no say at all. Only then are LLVM's passes turned off. */
  get isLlvmAlone(): boolean {
    return this.ours.length === 0;
  }

  has(change: Change): boolean {
    return (change.step === LLVM_STEP ? this.llvm : this.ours) === 'all' || this.keys.has(keyOf(change));
  }

  /** The same for two selections if they make the same code of the file. */
  describeFor(file: string): string {
    const own = (list: readonly Change[] | 'all') =>
      list === 'all'
        ? list
        : list
            .filter((change) => change.file === file)
            .map(keyOf)
            .sort();
    return JSON.stringify([own(this.ours), own(this.llvm)]);
  }
}
