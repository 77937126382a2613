import { plural } from '../../explain';
import type { Alignment, Place, Row, Section } from './align';
import { blockCell, instrCell } from './cells';
import type { Column } from './column';
import { arrowhead, button, type Child, element, fill, svg } from './dom';

/** Unchanged instructions to show around each change. */
const CONTEXT = 2;
/** A function with no more rows than this is shown whole. */
const SMALL_FUNCTION = 60;
/** Up to this, so is one with no change to fold around. */
const LARGE_FUNCTION = 2000;
const LANES = 5;

export interface TableSettings {
  readonly columns: readonly Column[];
  readonly showsAll: boolean;
  readonly showsRefusals: boolean;
}

/** The columns of code side by side, with what no pass touched folded away. */
export class Table {
  readonly root = element('div', 'table');
  /** The rows that a pass changed, in order. */
  changes: Row[] = [];
  private readonly sheet = element('div', 'sheet');
  private readonly arrows = svg('svg', { class: 'arrows' });
  private readonly elements = new Map<Place, HTMLElement>();
  private readonly unfolded = new Set<Place>();
  private settings: TableSettings = { columns: [], showsAll: false, showsRefusals: false };
  private selected: Place | undefined;

  constructor(
    private readonly alignment: Alignment,
    private readonly onSelect: (place: Place, column?: Column) => void,
  ) {
    this.root.append(this.sheet);
    new ResizeObserver(() => this.drawArrows()).observe(this.sheet);
  }

  render(settings = this.settings): void {
    this.settings = settings;
    const { columns } = settings;
    const { sections } = this.alignment;
    const rows = sections.flatMap((section) => section.rows);
    const showsAll =
      settings.showsAll || rows.length <= (columns.length === 1 ? LARGE_FUNCTION : SMALL_FUNCTION);
    this.changes = rows.filter((row) => columns.some((column) => column.isChangedAt(row)));
    this.elements.clear();
    const isOpen = (section: Section) =>
      showsAll ||
      this.unfolded.has(section) ||
      columns.some((column) => column.touches(section)) ||
      this.hasReason(section) ||
      section.rows.some((row) => this.isNotable(row));
    const titles = columns.map((column) =>
      element('div', 'cell', column.pass ? 'after ' : '', element('strong', '', column.title)),
    );
    this.sheet.style.setProperty('--columns', String(columns.length));
    fill(
      this.sheet,
      element('div', 'row titles', titles),
      this.folded(sections, isOpen, 'block', (section) => this.renderSection(section, showsAll)),
      this.arrows,
    );
    this.markSelection();
  }

  scrollToColumn(column: Column): void {
    const title = this.sheet.firstElementChild?.children[this.settings.columns.indexOf(column)];
    if (!(title instanceof HTMLElement)) return;
    const least = title.offsetLeft + title.offsetWidth - this.root.clientWidth;
    this.root.scrollLeft = Math.min(title.offsetLeft, Math.max(least, this.root.scrollLeft));
  }

  /** Marks a place, unfolds it if need be, and scrolls to it unless the user has just clicked it. */
  select(place: Place): void {
    const scrolls = place !== this.selected;
    this.selected = place;
    if (!this.elements.has(place)) {
      this.unfolded.add(place);
      this.render();
    }
    this.markSelection();
    if (scrolls) this.elements.get(place)?.scrollIntoView({ block: 'center' });
  }

  private hasReason(place: Place): boolean {
    const { columns, showsRefusals } = this.settings;
    return columns.some((column) => column.remarksAt(place, showsRefusals).length > 0);
  }

  private isNotable(row: Row): boolean {
    return (
      this.unfolded.has(row) ||
      this.hasReason(row) ||
      this.settings.columns.some((column) => column.isChangedAt(row))
    );
  }

  private renderSection(section: Section, showsAll: boolean): HTMLElement {
    const { columns, showsRefusals } = this.settings;
    const rows = section.rows.filter((row) => columns.some((column) => column.changeAt(row) !== 'absent'));
    const near = new Set<Row>();
    for (const [at, row] of rows.entries()) {
      if (!this.isNotable(row)) continue;
      const reach = this.unfolded.has(row) ? 0 : CONTEXT;
      for (const other of rows.slice(Math.max(0, at - reach), at + reach + 1)) near.add(other);
    }
    const isOpen = (row: Row) => showsAll || near.has(row) || this.unfolded.has(section);
    const goToBlock = (number: number) => this.onSelect(this.alignment.sectionOf.get(number) ?? section);
    return element(
      'section',
      '',
      this.renderRow(section, 'row label', (column) => blockCell(section, column, showsRefusals, goToBlock)),
      this.folded(rows, isOpen, 'instruction', (row) =>
        this.renderRow(row, 'row', (column) =>
          instrCell(row, column, showsRefusals, (other) => this.onSelect(other, column)),
        ),
      ),
    );
  }

  private renderRow(
    place: Place,
    className: string,
    renderCell: (column: Column) => HTMLElement,
  ): HTMLElement {
    const cells = this.settings.columns.map((column) => {
      const cell = renderCell(column);
      cell.addEventListener('click', () => {
        this.selected = place;
        this.onSelect(place, column);
      });
      return cell;
    });
    const row = element('div', className, cells);
    this.elements.set(place, row);
    return row;
  }

  /** Renders the open items, and a button for each run of the others. */
  private folded<Item extends Place>(
    items: readonly Item[],
    isOpen: (item: Item) => boolean,
    noun: string,
    renderItem: (item: Item) => HTMLElement,
  ): Child[] {
    const runs: (HTMLElement | Item[])[] = [];
    for (const item of items) {
      const last = runs.at(-1);
      if (isOpen(item)) runs.push(renderItem(item));
      else if (Array.isArray(last)) last.push(item);
      else runs.push([item]);
    }
    return runs.map((run) => {
      if (!Array.isArray(run)) return run;
      // One instruction takes no more room than its button would.
      if (run.length === 1 && 'section' in run[0]) return renderItem(run[0]);
      const unfold = () => {
        for (const item of run) this.unfolded.add(item);
        this.render();
      };
      return button(
        `fold ${noun}s`,
        unfold,
        element('span', '', `⋯ ${plural(run.length, `unchanged ${noun}`)}`),
      );
    });
  }

  private markSelection(): void {
    for (const row of this.sheet.querySelectorAll('.selected')) row.classList.remove('selected');
    if (this.selected) this.elements.get(this.selected)?.classList.add('selected');
    requestAnimationFrame(() => this.drawArrows());
  }

  /** Each move is an arrow in its column's margin. One that finds no free lane shows only when selected. */
  private drawArrows(): void {
    const paths = [];
    for (const [at, column] of this.settings.columns.entries()) {
      const anchorOf = (row: Row) => this.elements.get(row)?.children[at] as HTMLElement | undefined;
      const spans = column.links.flatMap((link) => {
        const [from, to] = [anchorOf(link.from), anchorOf(link.to)];
        return from && to
          ? { link, x: from.offsetLeft, start: from.offsetTop + 10, end: to.offsetTop + 10 }
          : [];
      });
      const lanes: [top: number, bottom: number][][] = Array.from({ length: LANES }, () => []);
      for (const { link, x, start, end } of spans.sort(
        (a, b) => Math.abs(a.end - a.start) - Math.abs(b.end - b.start),
      )) {
        const [top, bottom] = [Math.min(start, end), Math.max(start, end)];
        const lane = lanes.findIndex((taken) => taken.every((other) => other[1] < top || other[0] > bottom));
        const isSelected = link.from === this.selected || link.to === this.selected;
        lanes[lane]?.push([top, bottom]);
        if (lane < 0 && !isSelected) continue;
        const side = x + 21 - 4 * (lane < 0 ? LANES - 0.5 : lane);
        const bend = 4 * Math.sign(end - start);
        const d = `M${x + 32} ${start}H${side + 4}q-4 0 -4 ${bend}V${end - bend}q0 ${bend} 4 ${bend}H${x + 33}`;
        paths.push(
          svg('path', { d, class: isSelected ? 'move current' : 'move', 'marker-end': 'url(#row-head)' }),
        );
      }
    }
    fill(this.arrows, arrowhead('row-head'), paths);
  }
}
