// Lines a function's listings up into rows, so that an instruction keeps its row while it keeps its place.

import type { RemarkReport } from 'mirpipe';
import type { FunctionData, PackedBlock, PackedInstr } from '../data';

/** One place in a block, and the instruction that is there in each listing. */
export interface Row {
  readonly section: Section;
  readonly id: number;
  readonly texts: (string | undefined)[];
  /** By the index of the pass. */
  readonly remarks: Map<number, RemarkReport[]>;
}

export interface Section {
  readonly number: number;
  /** By listing. */
  readonly blocks: (PackedBlock | undefined)[];
  rows: Row[];
  /** Those about no instruction, by the index of the pass. */
  readonly remarks: Map<number, RemarkReport[]>;
}

export type Place = Row | Section;

export interface Link {
  readonly from: Row;
  readonly to: Row;
  readonly isCopy: boolean;
}

export class Alignment {
  sections: Section[] = [];
  /** By listing: the moves and copies that led to it. */
  readonly links: Link[][] = [];
  readonly sectionOf = new Map<number, Section>();
  readonly placeOf = new Map<RemarkReport, Place>();
  private readonly places: Map<number, Row>[] = [];

  constructor(readonly data: FunctionData) {
    for (const [stage, listing] of data.listings.entries()) this.add(stage, listing);
    for (const [index, { remarks = [], listing, changed }] of data.passes.entries()) {
      const before = this.places[changed ? listing - 1 : listing];
      for (const remark of remarks) {
        const rows = [before, this.places[listing]].map((places) => places.get(remark.instrId ?? -1));
        // An instruction may move several times in one pass.
        const row = rows.find((place) => place?.section.number === remark.from) ?? rows[1] ?? rows[0];
        const place = row ?? this.sectionOf.get(remark.from ?? remark.to ?? -1);
        if (!place) continue;
        this.placeOf.set(remark, place);
        if (!place.remarks.get(index)?.push(remark)) place.remarks.set(index, [remark]);
      }
    }
  }

  private add(stage: number, listing: readonly PackedBlock[]): void {
    this.places.push(new Map());
    this.links.push([]);
    const followers = new Map<Section | undefined, Section[]>();
    let anchor: Section | undefined;
    for (const block of listing) {
      let section = this.sectionOf.get(block.number);
      if (section) anchor = section;
      else {
        section = { number: block.number, blocks: [], rows: [], remarks: new Map() };
        this.sectionOf.set(block.number, section);
        if (!followers.get(anchor)?.push(section)) followers.set(anchor, [section]);
      }
      section.blocks[stage] = block;
      this.merge(section, stage, block.instrs);
    }
    this.sections = [undefined, ...this.sections].flatMap((section) =>
      (section ? [section] : []).concat(followers.get(section) ?? []),
    );
  }

  private merge(section: Section, stage: number, instrs: readonly PackedInstr[]): void {
    const earlier = this.places[stage - 1];
    const old = section.rows;
    const positions = new Map(old.map((row, at) => [row as Row | undefined, at]));
    const oldPositions = instrs.map(([id]) => positions.get(earlier?.get(id)) ?? -1);
    const unmoved = longestRising(oldPositions);
    const rows: Row[] = [];
    let next = 0;
    for (const [at, [id, text, copyOf]] of instrs.entries()) {
      if (unmoved.has(at)) while (next <= oldPositions[at]) rows.push(old[next++]);
      else rows.push({ section, id, texts: [], remarks: new Map() });
      const row = rows[rows.length - 1];
      row.texts[stage] = this.data.texts[text];
      this.places[stage].set(id, row);
      const from = earlier?.get(id) ?? earlier?.get(copyOf ?? -1);
      if (from && from !== row) this.links[stage].push({ from, to: row, isCopy: from.id !== id });
    }
    section.rows = rows.concat(old.slice(next));
  }
}

/** The indexes of a longest rising run of the values that are not negative: the fewest count as moved. */
function longestRising(values: readonly number[]): Set<number> {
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
  const run = new Set<number>();
  for (let at = tails.at(-1); at !== undefined; at = previous[at]) run.add(at);
  return run;
}
