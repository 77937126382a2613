// One priority seldom matters by itself, so these changes deal the same priorities out in another order.

import { Random } from '../../support/random';
import type { TunedStep } from '../../tuning-file/format';
import type { Question } from './tasks';

/** The shares of the priorities that a shuffle moves, and how many shuffles of each there are to try. */
const SHARES = [0.1, 0.3, 1];
const SHUFFLES = 12;

export interface Reordering {
  readonly kind: string;
  readonly trait: string;
  readonly id: string;
  make(): TunedStep;
}

export function reorderingsOf(questions: readonly Question[]): Reordering[] {
  if (questions.length < 2) return [];
  const deal = (given: readonly Question[], order: readonly Question[]): TunedStep => {
    const values = given.map(({ verdict }) => verdict as number).sort((first, second) => second - first);
    return { decisions: Object.fromEntries(order.map(({ key }, at) => [key, values[at]])) };
  };
  const byVerdict = questions.toSorted(
    (first, second) => (second.verdict as number) - (first.verdict as number),
  );
  const figures = Object.entries(questions[0].features ?? {}).filter(
    ([, value]) => typeof value === 'number',
  );
  const sorts = figures.flatMap(([name]) =>
    [1, -1].map((sign): Reordering => {
      const rank = ({ features }: Question) => sign * Number(features?.[name]);
      const trait = `${sign} ${name}`;
      const sorted = () => byVerdict.toSorted((first, second) => rank(second) - rank(first));
      return { kind: 'sort', trait, id: trait, make: () => deal(questions, sorted()) };
    }),
  );
  const shuffles = SHARES.flatMap((share) =>
    Array.from({ length: SHUFFLES }, (_, seed): Reordering => {
      const make = () => {
        // The verdicts count too, so that a later version of the function gets other shuffles.
        const random = new Random(
          questions.reduce((sum, { verdict }) => (31 * sum + Number(verdict)) % 2 ** 31, seed),
        );
        const left = [...questions];
        const count = Math.max(2, Math.round(share * left.length));
        const order = Array.from({ length: count }, () => random.take(left));
        return deal(order, order);
      };
      return { kind: 'shuffle', trait: `${share}`, id: `${share} ${seed}`, make };
    }),
  );
  return [...sorts, ...shuffles];
}
