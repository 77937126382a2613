import { plural } from '../../explain';
import type { Alignment, Place, Row, Section } from './align';
import { drawArrows } from './arrows';
import { blockCell, instrCell } from './cells';
import type { Column } from './column';
import { arrowhead, button, type Child, element, fill, svg } from './dom';

/** Unchanged instructions to show around each change. */
const CONTEXT = 2;
/** A function with no more rows than this is shown whole. */
const SMALL_FUNCTION = 60;
/** Up to this, so is one with no change to fold around. */
const LARGE_FUNCTION = 2000;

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
  /** For a place that is folded away: opens it, or others of its fold. */
  private readonly folds = new Map<Place, (opened: readonly Place[]) => void>();
  private settings: TableSettings = { columns: [], showsAll: false, showsRefusals: false };
  private arrowRequest = 0;
  private selected: Place | undefined;

  constructor(
    private readonly alignment: Alignment,
    private readonly onSelect: (place: Place, column?: Column) => void,
  ) {
    this.root.append(this.sheet);
    new ResizeObserver(() => this.scheduleArrows()).observe(this.sheet);
  }

  render(settings: TableSettings): void {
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
    for (const outer of 'section' in place ? [place.section, place] : [place])
      if (!this.elements.has(outer)) this.folds.get(outer)?.([outer]);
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
    const rendered = element(
      'section',
      '',
      this.renderRow(section, 'row label', (column) => blockCell(section, column, showsRefusals, goToBlock)),
      this.folded(rows, isOpen, 'instruction', (row) =>
        this.renderRow(row, 'row', (column) =>
          instrCell(row, column, showsRefusals, (other) => this.onSelect(other, column)),
        ),
      ),
    );
    // The browser lays out only the sections near the screen, and guesses the others' height from this.
    rendered.style.setProperty('--rows', String(rendered.childElementCount));
    rendered.addEventListener('contentvisibilityautostatechange', () => this.scheduleArrows());
    return rendered;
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
      const label = element('span', '', `⋯ ${plural(run.length, `unchanged ${noun}`)}`);
      const fold = button(`fold ${noun}s`, () => unfold(run), label);
      // In place, so that nothing else on the screen moves.
      const unfold = (opened: readonly Place[]) => {
        for (const item of opened) this.unfolded.add(item);
        const parts = this.folded(run, (item) => this.unfolded.has(item), noun, renderItem);
        fold.replaceWith(fill(document.createDocumentFragment(), parts));
      };
      for (const item of run) this.folds.set(item, unfold);
      return fold;
    });
  }

  private markSelection(): void {
    for (const row of this.sheet.querySelectorAll('.selected')) row.classList.remove('selected');
    if (this.selected) this.elements.get(this.selected)?.classList.add('selected');
    this.scheduleArrows();
  }

  private scheduleArrows(): void {
    cancelAnimationFrame(this.arrowRequest);
    this.arrowRequest = requestAnimationFrame(() => {
      const paths = this.settings.columns.map((column, at) =>
        drawArrows(this.sheet, column.links, (row) => this.elements.get(row)?.children[at], this.selected),
      );
      fill(this.arrows, arrowhead('row-head'), paths);
    });
  }
}
