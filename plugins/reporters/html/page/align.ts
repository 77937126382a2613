// Lines listings up into rows, so that an instruction keeps its row while it keeps its place.

import type { BlockListing, InstrListing, Listing } from 'mirpipe';
import { findUnmoved } from './step';

/** One place in a block, and the instruction that is there in each listing. */
export interface Row {
  readonly section: Section;
  readonly id: number;
  readonly instrs: (InstrListing | undefined)[];
}

/** One place in the layout, and the block that is there in each listing. */
export interface Section {
  readonly id: number;
  readonly blocks: (BlockListing | undefined)[];
  rows: Row[];
}

export type Place = Row | Section;

export class Alignment {
  sections: Section[] = [];
  /** By listing, and by the id of a block or an instruction. */
  readonly places: Map<number, Place>[] = [];

  constructor(readonly listings: readonly Listing[]) {
    for (const [stage, listing] of listings.entries()) {
      this.places.push(new Map());
      this.sections = this.merge(stage, this.sections, listings[stage - 1], listing, (id) => ({
        id,
        blocks: [],
        rows: [],
      }));
      for (const block of listing) this.fill(stage, block);
    }
  }

  private fill(stage: number, block: BlockListing): void {
    const section = this.places[stage].get(block.id) as Section;
    const earlier = section.blocks[stage - 1]?.instrs;
    section.blocks[stage] = block;
    section.rows = this.merge(stage, section.rows, earlier, block.instrs, (id) => ({
      section,
      id,
      instrs: [],
    }));
    for (const instr of block.instrs) (this.places[stage].get(instr.id) as Row).instrs[stage] = instr;
  }

  /** Gives each item its old place if it has not moved, and otherwise a new one, below what has gone from there. */
  private merge<Kind extends Place>(
    stage: number,
    old: readonly Kind[],
    before: readonly { id: number }[] = [],
    after: readonly { id: number }[],
    create: (id: number) => Kind,
  ): Kind[] {
    const unmoved = findUnmoved(before, after);
    const isKept = (place: Kind) => unmoved.has(place.id) && this.places[stage - 1].get(place.id) === place;
    const merged: Kind[] = [];
    let next = 0;
    for (const { id } of after) {
      while (next < old.length && !isKept(old[next])) merged.push(old[next++]);
      const place = unmoved.has(id) ? old[next++] : create(id);
      merged.push(place);
      this.places[stage].set(id, place);
    }
    return merged.concat(old.slice(next));
  }
}

export function sectionOf(place: Place): Section {
  return 'section' in place ? place.section : place;
}
