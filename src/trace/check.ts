import { checkFunction } from '../check/function';
import { describeSides, locateSides } from '../check/report';
import type { LiveFunction } from '../llvm/live-origin';
import type { PassReport } from '../pipeline/report';
import { LocatedError } from '../support/errors';

/** Keeps a function, to be compared with what LLVM's next pass makes of it. */
export function prepareCheck(before: LiveFunction): (after: LiveFunction) => PassReport['check'] {
  fetchWhole(before);
  return (after) => {
    try {
      const verdict = checkFunction(before, after);
      if (verdict.verdict !== 'differs') return verdict;
      return { verdict: 'differs', reason: verdict.reason, details: describeSides(locateSides(verdict)) };
    } catch (error) {
      // Between two of its passes, LLVM may leave a function in a form that the verifier does not know.
      if (!(error instanceof LocatedError)) throw error;
      return { verdict: 'unchecked', reason: error.message };
    }
  };
}

/** These parts are fetched when first used, and by then LLVM would have moved on. */
function fetchWhole({ origin, ir }: LiveFunction): void {
  for (const part of ['objects', 'constants', 'targetInfo', 'registerFlags'] as const) origin.get(part);
  void origin.accesses;
  void ir?.body;
}
