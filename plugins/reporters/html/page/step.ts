// What one step of the pipeline did to a function, worked out from the ids in its two listings.

import type { BlockListing, InstrListing, Listing, RemarkReport } from 'mirpipe';
import { applyChanges, byId } from '../../changes';
import type { FunctionData, PackedPass } from '../data';

export interface Located {
  readonly instr: InstrListing;
  readonly block: BlockListing;
}

/** A pass, or all that LLVM did between two of mirpipe's. */
export class Step {
  /** The ids of instructions. One that went with its block has not moved, and a block's new number is no edit. */
  readonly moved = new Set<number>();
  readonly edited = new Set<number>();
  readonly added = new Set<number>();
  readonly removed = new Set<number>();
  /** Those of them that only describe variables to a debugger. */
  readonly debug = new Set<number>();
  /** For a removed instruction, the new one that stands where it stood. */
  readonly replacements = new Map<number, number>();
  /** The ids of blocks. */
  readonly blocks = {
    moved: new Set<number>(),
    edited: new Set<number>(),
    added: new Set<number>(),
    removed: new Set<number>(),
  };

  constructor(
    readonly before: Listing,
    readonly after: Listing,
    readonly pass?: PackedPass,
  ) {
    if (before !== after) this.compare();
  }

  get title(): string {
    return this.pass?.pass ?? "LLVM's passes";
  }

  get remarks(): readonly RemarkReport[] {
    return this.pass?.remarks ?? [];
  }

  get isChanged(): boolean {
    return this.pass?.changed || this.before !== this.after;
  }

  get isVisible(): boolean {
    const { moved, edited, added, removed, blocks } = this;
    return [moved, edited, added, removed, ...Object.values(blocks)].some((ids) => ids.size > 0);
  }

  touches(id: number): boolean {
    return this.moved.has(id) || this.edited.has(id) || this.added.has(id) || this.removed.has(id);
  }

  private compare(): void {
    const { before, after, blocks } = this;
    const [oldBlocks, newBlocks] = [byId(before), byId(after)];
    const [oldPlaces, newPlaces] = [locateAll(before), locateAll(after)];
    const [oldText, newText] = [withBlockIds(before), withBlockIds(after)];
    for (const places of [oldPlaces, newPlaces])
      for (const [id, { instr }] of places) if (instr.text.startsWith('DBG_')) this.debug.add(id);
    const unmovedBlocks = findUnmoved(before, after);
    for (const { id } of before) if (!newBlocks.has(id)) blocks.removed.add(id);
    for (const id of oldPlaces.keys()) if (!newPlaces.has(id)) this.removed.add(id);
    for (const block of after) {
      const old = oldBlocks.get(block.id);
      if (!old) blocks.added.add(block.id);
      else if (!unmovedBlocks.has(block.id)) blocks.moved.add(block.id);
      if (old && oldText(describeHeader(old)) !== newText(describeHeader(block))) blocks.edited.add(block.id);
      const unmoved = old === block ? undefined : findUnmoved(old?.instrs ?? [], block.instrs);
      for (const { id, text, isBundled } of block.instrs) {
        const was = oldPlaces.get(id)?.instr;
        if (!was) this.added.add(id);
        else if (unmoved?.has(id) === false) this.moved.add(id);
        if (was && (oldText(was.text) !== newText(text) || was.isBundled !== isBundled)) this.edited.add(id);
      }
      if (old && unmoved) this.pairReplacements(old, block, unmoved);
    }
  }

  /** Between the same two neighbours, as many instructions must have come as have gone. */
  private pairReplacements(old: BlockListing, block: BlockListing, unmoved: ReadonlySet<number>): void {
    const gapsOf = ({ instrs }: BlockListing, wanted: ReadonlySet<number>) => {
      const gaps: number[][] = [[]];
      for (const { id } of instrs) {
        if (unmoved.has(id)) gaps.push([]);
        else if (wanted.has(id) && !this.debug.has(id)) gaps[gaps.length - 1].push(id);
      }
      return gaps;
    };
    const come = gapsOf(block, this.added);
    for (const [gap, gone] of gapsOf(old, this.removed).entries())
      if (gone.length === come[gap].length)
        for (const [at, id] of gone.entries()) this.replacements.set(id, come[gap][at]);
  }
}

/** Replays a function's changes. */
export function stepsOf({ passes, isTrace }: FunctionData): Step[] {
  let latest: Listing = [];
  return passes.flatMap((pass) => {
    const before = applyChanges(latest, pass.lead);
    const gap = !isTrace && latest.length > 0 ? new Step(latest, before) : undefined;
    latest = applyChanges(before, pass.changes);
    return [...(gap?.isVisible ? [gap] : []), new Step(before, latest, pass)];
  });
}

export function locate(listing: Listing, id: number): Located | undefined {
  for (const block of listing) for (const instr of block.instrs) if (instr.id === id) return { instr, block };
  return undefined;
}

function locateAll(listing: Listing): Map<number, Located> {
  const places = new Map<number, Located>();
  for (const block of listing) for (const instr of block.instrs) places.set(instr.id, { instr, block });
  return places;
}

function describeHeader({ successors, liveIns, attributes }: BlockListing): string {
  const edges = successors.map(({ to, probability }) => `%bb.${to} ${probability.toFixed(4)}`);
  return `${edges} ${liveIns} ${attributes}`;
}

function withBlockIds(listing: Listing): (text: string) => string {
  const ids = new Map(listing.map(({ number, id }) => [`%bb.${number}`, `%bb.#${id}`]));
  return (text) =>
    text.includes('%bb.') ? text.replace(/%bb\.\d+/g, (name) => ids.get(name) ?? name) : text;
}

/** The ids of the most items that are in the same order in both lists, so that the fewest count as moved. */
export function findUnmoved(
  before: readonly { id: number }[],
  after: readonly { id: number }[],
): Set<number> {
  const positions = new Map(before.map(({ id }, at) => [id, at]));
  const values = after.map(({ id }) => positions.get(id) ?? -1);
  const tails: number[] = [];
  const previous: (number | undefined)[] = [];
  for (const [at, value] of values.entries()) {
    if (value < 0) continue;
    let low = 0;
    for (let high = tails.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (values[tails[middle]] < value) low = middle + 1;
      else high = middle;
    }
    previous[at] = tails[low - 1];
    tails[low] = at;
  }
  const ids = new Set<number>();
  for (let at = tails.at(-1); at !== undefined; at = previous[at]) ids.add(after[at].id);
  return ids;
}
