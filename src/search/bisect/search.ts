// The search itself. It turns on the first so many changes, so each pass gets the function that it got
// with everything on, and asks the same questions. That is why names from one run hold in the next.

import { MirpipeError } from '../../support/errors';
import { type Change, functionOf, runOf } from './changes';

/** Whether the command is bad with just these changes. `watched` is a change whose effect is wanted. */
export type IsBad = (on: readonly Change[], watched?: Change) => Promise<boolean>;

export class Flaky extends MirpipeError {
  constructor() {
    super(
      'the command is flaky: it was good once and bad once with the same changes on. ' +
        'Make it fail every time, for example by running the test in a loop. If a run was only slow, give a longer --timeout',
    );
  }
}

export interface Finding {
  /** The change that turns good into bad. */
  readonly culprit: Change;
  /** The earlier runs of passes without which it does not. */
  readonly needs: readonly Change[];
}

/** The command must be good with none of the changes, and bad with all. */
export async function findCulprit(changes: readonly Change[], isBad: IsBad): Promise<Finding> {
  const count = await fewestBad(changes.length, (length) => isBad(changes.slice(0, length)));
  const culprit = changes[count - 1];
  // One chance verdict is enough to lead the search astray, so both sides of the boundary are tried again.
  if (await isBad(changes.slice(0, count - 1), culprit)) throw new Flaky();
  // The bad side is tried first without the other functions, which also clears them.
  const all = changes.slice(0, count);
  const near = all.filter((change) => functionOf(change) === functionOf(culprit));
  for (const enough of near.length < all.length ? [near, all] : [all])
    if (await isBad(enough, culprit)) return { culprit, needs: await findPartners(changes, enough, isBad) };
  throw new Flaky();
}

/** For a test that is false of 0 and true of `most`. */
async function fewestBad(most: number, isBad: (count: number) => Promise<boolean>): Promise<number> {
  let [good, bad] = [0, most];
  while (bad - good > 1) {
    const middle = Math.floor((good + bad) / 2);
    if (await isBad(middle)) bad = middle;
    else good = middle;
  }
  return bad;
}

/**
 * Which of the runs in `enough` the last one needs. It works on whole runs of passes, since a decision
 * has no meaning without those before it.
 */
async function findPartners(
  changes: readonly Change[],
  enough: readonly Change[],
  isBad: IsBad,
): Promise<Change[]> {
  let suspects = enough.filter(({ decision }) => !decision);
  const kept = suspects.splice(-1);
  const isBadWith = (others: readonly Change[]) => {
    const on = new Set([...kept, ...others].map(runOf));
    return isBad(changes.filter((change) => on.has(runOf(change))));
  };
  while (suspects.length > 0 && !(await isBadWith([]))) {
    const list = suspects;
    const count = await fewestBad(list.length, (length) => isBadWith(list.slice(0, length)));
    kept.unshift(list[count - 1]);
    suspects = list.slice(0, count - 1);
  }
  return kept.slice(0, -1);
}
