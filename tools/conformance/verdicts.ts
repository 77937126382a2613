import type { FunctionCheck } from '../../src/api';
import { getOrCreate } from '../../src/support/collections';
import { fail } from './command-line';

type Verdict = FunctionCheck['verdict'];

/** How often `check` gave each verdict, under each title. */
export class Verdicts extends Map<string, Record<Verdict | 'total', number>> {
  add(title: string, verdict: Verdict): void {
    const counts = getOrCreate(this, title, () => ({ same: 0, differs: 0, unchecked: 0, total: 0 }));
    counts[verdict]++;
    counts.total++;
  }

  /** For a change that is known to be correct, so that a difference is a false alarm. */
  addCorrect(
    title: string,
    subject: unknown,
    result: Pick<FunctionCheck, 'verdict'>,
    isVerbose = false,
  ): void {
    this.add(title, result.verdict);
    const description = `${title} on ${subject}: ${JSON.stringify(result)}`;
    if (result.verdict === 'differs') fail(`false alarm for ${description}`);
    else if (result.verdict === 'unchecked' && isVerbose) console.log(description);
  }
}
