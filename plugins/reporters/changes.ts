// A function's listings, stored as what changes from each to the next.

import type { BlockListing, InstrListing, Listing, PassReport } from 'mirpipe';

type Header = Omit<BlockListing, 'id' | 'instrs'>;

/** Each part is absent if it is as before. */
export interface Changes {
  /** The ids of all blocks, in order. */
  readonly layout?: readonly number[];
  readonly blocks: readonly {
    readonly id: number;
    readonly header?: Header;
    /** The ids of all its instructions. */
    readonly order?: readonly number[];
    /** Those that are new or edited. */
    readonly instrs?: readonly InstrListing[];
  }[];
}

export interface PassChanges {
  /** What happened between the last pass and this one. The first pass's gives the function as it came. */
  readonly lead?: Changes;
  readonly changes?: Changes;
}

/**
 * In a trace nothing happens between passes, but mirpipe spells some operands otherwise than LLVM. That is
 * recorded only around the passes that change something.
 */
export function recordChanges(passes: readonly PassReport[], isTrace = false): PassChanges[] {
  let latest: Listing = [];
  return passes.map(({ listings }) => {
    if (!listings || (isTrace && listings.before === listings.after && latest.length > 0)) return {};
    const { before, after } = listings;
    const lead = describeChanges(latest, before);
    latest = after;
    return { lead, changes: describeChanges(before, after) };
  });
}

function describeChanges(before: Listing, after: Listing): Changes | undefined {
  if (before === after) return undefined;
  const earlier = byId(before);
  const kept = new Set(after);
  const oldInstrs = byId(before.flatMap((block) => (kept.has(block) ? [] : block.instrs)));
  const blocks = after.flatMap((block) => {
    const old = earlier.get(block.id);
    if (old === block) return [];
    const header = old && isAlike(headerOf(old), headerOf(block)) ? undefined : headerOf(block);
    const order = idsUnlessSame(old?.instrs, block.instrs);
    const instrs = block.instrs.filter((instr) => !isSameInstr(oldInstrs.get(instr.id), instr));
    if (!header && !order && instrs.length === 0) return [];
    return { id: block.id, header, order, instrs: instrs.length > 0 ? instrs : undefined };
  });
  const layout = idsUnlessSame(before, after);
  return layout || blocks.length > 0 ? { layout, blocks } : undefined;
}

/** What the changes leave alone stays the same object. */
export function applyChanges(before: Listing, changes: Changes | undefined): Listing {
  if (!changes) return before;
  const blocks = byId(before);
  const known = byId(before.flatMap((block) => block.instrs));
  for (const { id, header, order, instrs = [] } of changes.blocks) {
    const old = blocks.get(id) as BlockListing;
    for (const instr of instrs) known.set(instr.id, instr);
    const ids = order ?? old.instrs.map((instr) => instr.id);
    blocks.set(id, {
      id,
      ...(header ?? headerOf(old)),
      instrs: ids.map((each) => known.get(each) as InstrListing),
    });
  }
  return (changes.layout ?? before.map(({ id }) => id)).map((id) => blocks.get(id) as BlockListing);
}

export function byId<Item extends { id: number }>(items: readonly Item[]): Map<number, Item> {
  const map = new Map<number, Item>();
  for (const item of items) map.set(item.id, item);
  return map;
}

function headerOf(block: BlockListing): Header {
  const { number, label, attributes, frequency, loopDepth, successors, liveIns } = block;
  return { number, label, attributes, frequency, loopDepth, successors, liveIns };
}

/** Most fields are the very same, so only the others are looked into. */
function isAlike<Item extends object>(first: Item, second: Item): boolean {
  const isSameAt = (key: string) => {
    const [one, other] = [first[key as keyof Item], second[key as keyof Item]];
    return one === other || (typeof one === 'object' && JSON.stringify(one) === JSON.stringify(other));
  };
  return (
    first === second ||
    (Object.keys(first).every(isSameAt) && Object.keys(second).every((key) => key in first))
  );
}

function isSameInstr(old: InstrListing | undefined, instr: InstrListing): boolean {
  return old === instr || (old?.text === instr.text && isAlike(old, instr));
}

function idsUnlessSame(
  before: readonly { id: number }[] | undefined,
  after: readonly { id: number }[],
): number[] | undefined {
  const isSame = before?.length === after.length && after.every(({ id }, at) => id === before[at].id);
  return isSame ? undefined : after.map(({ id }) => id);
}
