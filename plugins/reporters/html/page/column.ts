import type { BlockListing, InstrListing, RemarkReport } from 'mirpipe';
import { getOrCreate } from '../../../support';
import { Alignment, type Place, type Row, type Section, sectionOf } from './align';
import type { Step } from './step';

export type Change = 'same' | 'absent' | 'edited' | 'added' | 'removed' | 'left' | 'arrived';

export interface Link {
  readonly from: Place;
  readonly to: Place;
  readonly isCopy: boolean;
}

/** The function before the first of these steps, and after each. */
export function columnsFor(steps: readonly Step[]): Column[] {
  const listings = steps
    .flatMap(({ before, after }) => [before, after])
    .filter((each, at, all) => each !== all[at - 1]);
  const alignment = new Alignment(listings);
  const columns = steps.map((step) => new Column(alignment, step));
  return steps[0].before.length > 0 ? [new Column(alignment, steps[0], true), ...columns] : columns;
}

/** The function as one step left it, or as it came to the first. */
export class Column {
  /** The indexes of the listings before and after the step. */
  readonly before: number;
  readonly after: number;
  readonly links: Link[] = [];
  private readonly linksByPlace = new Map<Place, Link[]>();
  private readonly remarksByPlace = new Map<Place, RemarkReport[]>();

  constructor(
    readonly alignment: Alignment,
    readonly step: Step,
    readonly isInput = false,
  ) {
    this.before = alignment.listings.indexOf(step.before);
    this.after = isInput ? this.before : alignment.listings.indexOf(step.after);
    if (isInput) return;
    for (const id of [...step.blocks.moved, ...step.moved]) this.link(id, id);
    for (const id of step.added) this.link(this.instrAfter(id)?.copyOf, id);
    for (const remark of step.remarks) {
      const place = this.placeOf(remark);
      if (place) getOrCreate(this.remarksByPlace, place, () => []).push(remark);
    }
  }

  /** Where a block or an instruction is after the step, or else where it was. */
  find(id: number | undefined): Place | undefined {
    return this.placeIn(this.after, id) ?? this.placeIn(this.before, id);
  }

  placeOf({ instrId, from, to }: RemarkReport): Place | undefined {
    const stages = [this.before, this.after];
    const rows = stages.map((stage) => this.placeIn(stage, instrId));
    // An instruction may move several times in one pass.
    const row = rows.find((place, at) => place && sectionOf(place).blocks[stages[at]]?.number === from);
    const isNamed = ({ number }: BlockListing) => number === (from ?? to);
    return (
      row ??
      this.find(instrId) ??
      this.find((this.step.before.find(isNamed) ?? this.step.after.find(isNamed))?.id)
    );
  }

  instrBefore(id: number): InstrListing | undefined {
    return (this.placeIn(this.before, id) as Row | undefined)?.instrs[this.before];
  }

  instrAfter(id: number): InstrListing | undefined {
    return (this.placeIn(this.after, id) as Row | undefined)?.instrs[this.after];
  }

  /** A refusal that a plugin caused always shows. */
  remarksAt(place: Place, showsRefusals: boolean): RemarkReport[] {
    const remarks = this.remarksByPlace.get(place) ?? [];
    return remarks.filter(
      ({ kind, overruledBy }) => showsRefusals || kind !== 'refused' || overruledBy !== undefined,
    );
  }

  linksAt(place: Place): readonly Link[] {
    return this.linksByPlace.get(place) ?? [];
  }

  changeAt(place: Place): Change {
    const [was, is] = [this.before, this.after].map(
      (stage) => this.alignment.places[stage].get(place.id) === place,
    );
    if (this.isInput || !(was || is)) return is ? 'same' : 'absent';
    const { moved, edited, added, removed } = 'section' in place ? this.step : this.step.blocks;
    if (!is) return removed.has(place.id) ? 'removed' : moved.has(place.id) ? 'left' : 'absent';
    if (moved.has(place.id)) return 'arrived';
    if (added.has(place.id)) return this.linksByPlace.has(place) ? 'arrived' : 'added';
    return edited.has(place.id) ? 'edited' : 'same';
  }

  isChangedAt(place: Place): boolean {
    const change = this.changeAt(place);
    return (change !== 'same' && change !== 'absent') || this.linksByPlace.has(place);
  }

  touches(section: Section): boolean {
    return this.isChangedAt(section) || section.rows.some((row) => this.isChangedAt(row));
  }

  private placeIn(stage: number, id: number | undefined): Place | undefined {
    return id === undefined ? undefined : this.alignment.places[stage].get(id);
  }

  private link(source: number | undefined, id: number): void {
    const [from, to] = [this.placeIn(this.before, source), this.placeIn(this.after, id)];
    if (!from || !to) return;
    const link = { from, to, isCopy: source !== id };
    this.links.push(link);
    for (const place of [from, to]) getOrCreate(this.linksByPlace, place, () => []).push(link);
  }
}
