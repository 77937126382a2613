// What is worked out from listings alone.

import type { BlockListing, InstrListing, Listing } from './report';

/** Without debug instructions, so that `-g` changes no count. */
export function countInstrs(listing: Listing): number {
  let count = 0;
  for (const { instrs } of listing) for (const { text } of instrs) if (!text.startsWith('DBG_')) count++;
  return count;
}

export function isSameInstr(first: Omit<InstrListing, 'id'>, second: Omit<InstrListing, 'id'>): boolean {
  return (
    first.text === second.text &&
    first.isBundled === second.isBundled &&
    first.source?.line === second.source?.line &&
    first.source?.column === second.source?.column &&
    first.source?.file === second.source?.file
  );
}

export function printListing(listing: Listing): string {
  return listing.map(printBlock).join('\n');
}

function printBlock({ label, attributes, successors, liveIns, instrs }: BlockListing): string {
  const edges = successors.map(({ to, probability }) => `%bb.${to}(${(100 * probability).toFixed(2)}%)`);
  let text = `${label}${attributes ? ` (${attributes})` : ''}:\n`;
  if (edges.length > 0) text += `  successors: ${edges.join(', ')}\n`;
  if (liveIns) text += `  liveins: ${liveIns}\n`;
  for (const instr of instrs) text += `${instr.isBundled ? '    ' : '  '}${instr.text}\n`;
  return text;
}
