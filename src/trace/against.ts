// Finds where two compilers part ways on a function.

import { diffArrays } from 'diff';
import { printListing } from '../pipeline/listing';
import type { Divergence, Listing } from '../pipeline/report';

/** The function after each pass. */
export type History = { readonly pass: string; readonly listing: Listing }[];

export function findDivergence(traced: History, other: History): Divergence | undefined {
  const texts = new Map<Listing | undefined, string>();
  const textOf = (listing: Listing = []) => {
    if (!texts.has(listing)) texts.set(listing, withoutNumbering(printListing(listing)));
    return texts.get(listing) as string;
  };
  const parts = diffArrays(
    ...([traced, other].map((history) => history.map(({ pass }) => pass)) as [string[], string[]]),
  );
  // How far each side has come. A pass that only one of them has moves only that one on.
  let [here, there] = [-1, -1];
  let suspects: Pick<Divergence, 'pass' | 'onlyIn'>[] = [];
  const textsNow = () => ({ traced: textOf(traced[here]?.listing), other: textOf(other[there]?.listing) });
  for (const [index, { value, added, removed }] of parts.entries()) {
    const onlyIn = added ? 'other' : removed ? 'traced' : undefined;
    for (const [at, pass] of value.entries()) {
      const earlier = textsNow();
      if (!added) here++;
      if (!removed) there++;
      const now = textsNow();
      if (!onlyIn || now[onlyIn] !== earlier[onlyIn]) suspects.push({ pass, onlyIn });
      // Passes that stand in each other's place may be one under two names, so they are judged together.
      if (onlyIn && (at < value.length - 1 || parts[index + 1]?.added || parts[index + 1]?.removed)) continue;
      if (now.traced !== now.other) {
        const isOneSided = suspects.every((suspect) => suspect.onlyIn === suspects[0].onlyIn);
        const isSameAtEnd = textOf(traced.at(-1)?.listing) === textOf(other.at(-1)?.listing);
        return {
          pass: suspects[0].pass,
          onlyIn: isOneSided ? suspects[0].onlyIn : undefined,
          isSameAtEnd,
          ...now,
        };
      }
      suspects = [];
    }
  }
  return undefined;
}

/** These numbers and addresses depend on the rest of the module, so a change in one function would show in all. */
function withoutNumbering(text: string): string {
  return text.replace(/!\d+|<0x[\da-f]+>/g, '!_').replace(/(<mcsymbol \D*)\d+/g, '$1_');
}
