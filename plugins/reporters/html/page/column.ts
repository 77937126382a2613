import type { RemarkReport } from 'mirpipe';
import type { PackedPass } from '../data';
import type { Alignment, Link, Place, Row, Section } from './align';

export type Change = 'same' | 'absent' | 'edited' | 'added' | 'removed' | 'left' | 'arrived';

/** The function as one pass left it, or as it was read. */
export class Column {
  readonly pass: PackedPass | undefined;
  /** The listings before and after the pass. */
  readonly before: number;
  readonly after: number;
  readonly links: readonly Link[];
  private readonly linksByRow = new Map<Row, Link[]>();

  /** `index` is that of the pass; -1 for the input. */
  constructor(
    alignment: Alignment,
    readonly index: number,
  ) {
    this.pass = alignment.data.passes[index];
    this.after = this.pass?.listing ?? 0;
    this.before = this.pass?.changed ? this.after - 1 : this.after;
    this.links = this.pass?.changed ? alignment.links[this.after] : [];
    for (const link of this.links) {
      for (const row of [link.from, link.to])
        if (!this.linksByRow.get(row)?.push(link)) this.linksByRow.set(row, [link]);
    }
  }

  get title(): string {
    return this.pass?.pass ?? 'input';
  }

  get remarks(): readonly RemarkReport[] {
    return this.pass?.remarks ?? [];
  }

  /** A refusal that a plugin caused always shows. */
  remarksAt(place: Place, showsRefusals: boolean): RemarkReport[] {
    const remarks = place.remarks.get(this.index) ?? [];
    return remarks.filter(
      ({ kind, overruledBy }) => showsRefusals || kind === 'applied' || overruledBy !== undefined,
    );
  }

  linksAt(row: Row): readonly Link[] {
    return this.linksByRow.get(row) ?? [];
  }

  changeAt(row: Row): Change {
    const [before, after] = [row.texts[this.before], row.texts[this.after]];
    if (before === after) return after === undefined ? 'absent' : 'same';
    if (before === undefined) return this.linksByRow.has(row) ? 'arrived' : 'added';
    if (after === undefined) return this.linksByRow.has(row) ? 'left' : 'removed';
    return 'edited';
  }

  changeOf({ blocks }: Section): Change {
    const [before, after] = [blocks[this.before], blocks[this.after]];
    if (!before || !after) return before ? 'removed' : after ? 'added' : 'absent';
    const [was, is] = [before, after].map(
      ({ successors, liveIns }) => `${successors.map((edge) => edge.to)} ${liveIns}`,
    );
    return was === is ? 'same' : 'edited';
  }

  isChangedAt(row: Row): boolean {
    const change = this.changeAt(row);
    return (change !== 'same' && change !== 'absent') || this.linksByRow.has(row);
  }

  touches(section: Section): boolean {
    const change = this.changeOf(section);
    return (change !== 'same' && change !== 'absent') || section.rows.some((row) => this.isChangedAt(row));
  }
}
