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
  const names = [traced, other].map((history) => history.map(({ pass }) => pass));
  // Each side's place in its history. A pass that only one side has moves only that side on.
  let [here, there] = [-1, -1];
  for (const { value, added, removed } of diffArrays(names[0], names[1])) {
    for (const pass of value) {
      if (!added) here++;
      if (!removed) there++;
      // Until both have selected instructions, there is nothing to compare.
      if ((here < 0 && traced.length > 0) || (there < 0 && other.length > 0)) continue;
      const [ours, theirs] = [textOf(traced[here]?.listing), textOf(other[there]?.listing)];
      if (ours === theirs) continue;
      const isFirst = here <= 0 && there <= 0;
      return {
        pass: isFirst ? (traced[0]?.pass ?? pass) : pass,
        onlyIn: isFirst && here === there ? undefined : added ? 'other' : removed ? 'traced' : undefined,
        isSameAtEnd: textOf(traced.at(-1)?.listing) === textOf(other.at(-1)?.listing),
        traced: ours,
        other: theirs,
      };
    }
  }
  return undefined;
}

/** These numbers and addresses depend on the rest of the module, so a change in one function would show in all. */
function withoutNumbering(text: string): string {
  return text.replace(/!\d+|<0x[\da-f]+>/g, '!_').replace(/(<mcsymbol \D*)\d+/g, '$1_');
}
