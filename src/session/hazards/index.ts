// docs/compile.md lists the hazards, with what goes wrong and what is done about each.

import type { EmbeddedFunction } from '../../ir/function';
import type { FunctionDocument } from '../../mir/file';
import type { TextFunction } from '../../mir/origin';
import { PART_READERS } from '../../mir/read/parts';
import type { FunctionReport } from '../../pipeline/report';
import { getOrCreate } from '../../support/collections';
import { COMMON_HAZARDS } from './common';
import type { Hazard, PrintedFunction, Restart } from './hazard';
import { TARGET_HAZARDS } from './targets';

export function hazardsOf(triple: string): Hazard[] {
  return [...COMMON_HAZARDS, ...TARGET_HAZARDS].filter(({ triples }) => triples?.test(triple) ?? true);
}

export function affects(hazard: Hazard, restart: Restart): boolean {
  return hazard.affects?.(restart) ?? true;
}

export function asPrinted(
  document: FunctionDocument,
  ir: EmbeddedFunction | undefined,
  header = document.openHeader(),
): PrintedFunction {
  const body = document.body ? document.source.text.slice(document.body.start, document.body.end) : '';
  return { header, frame: { facts: PART_READERS.frame(header, undefined as never) }, body, ir };
}

/** Why llc would miscompile or refuse a function that it printed, if it were restarted on it. */
export function findDamage(
  hazards: readonly Hazard[],
  { origin: { document, header }, ir }: TextFunction,
  isFramedHere = false,
): string | undefined {
  const printed = asPrinted(document, ir, header);
  const isFramed = printed.frame.facts.isLaidOut;
  // Only llc's own output says where it stands. A hand-written function has lost nothing.
  if (isFramed === undefined) return undefined;
  const restart = { isFramed: isFramed && !isFramedHere, leavesFrameToLlc: !isFramed, isOptimized: true };
  return hazards.find(
    (hazard) => affects(hazard, restart) && ((ir && hazard.inIr?.(ir)) || hazard.inMir?.(printed)),
  )?.reason;
}

/** A warning for each kind of damage among a file's functions. */
export function describeDamage(input: string, functions: readonly FunctionReport[]): string[] {
  const groups = new Map<string, string[]>();
  for (const { name, damage } of functions) if (damage) getOrCreate(groups, damage, () => []).push(name);
  return Array.from(groups, ([damage, [first, ...others]]) => {
    const subject = others.length > 0 ? `'${first}' (and ${others.length} more)` : `'${first}'`;
    return `${input}: warning: llc cannot safely restart on ${subject}, because ${damage}; to build the program, use 'mirpipe compile' on its IR`;
  });
}
