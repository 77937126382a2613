import { plural } from '../../../support';
import { type Place, type Row, type Section, sectionOf } from './align';
import { drawArrows } from './arrows';
import { blockCell, instrCell } from './cells';
import type { Column } from './column';
import { arrowhead, button, type Child, element, fill, svg } from './dom';
import { describeStep } from './passes';

/** Unchanged instructions to show around each change. */
const CONTEXT = 2;
/** A function with no more rows than this is shown whole. */
const SMALL_FUNCTION = 60;
/** Blocks below this many rows are filled in as they come near the screen. */
const FIRST_ROWS = 200;

export interface TableSettings {
  readonly columns: readonly Column[];
  readonly showsAll: boolean;
  readonly showsRefusals: boolean;
  readonly showsSource: boolean;
}

/** The columns of code side by side, with what no pass touched folded away. */
export class Table {
  readonly root = element('div', 'table');
  private readonly sheet = element('div', 'sheet');
  private readonly arrows = svg('svg', { class: 'arrows' });
  private readonly elements = new Map<Place, HTMLElement>();
  private readonly unfolded = new Set<Place>();
  /** For a place that is folded away: opens it, or others of its fold. */
  private readonly folds = new Map<Place, (opened: readonly Place[]) => void>();
  private settings: TableSettings = {
    columns: [],
    showsAll: false,
    showsRefusals: false,
    showsSource: false,
  };
  private readonly unfilled = new Map<Section, () => void>();
  private rowCount = 0;
  private arrowRequest = 0;
  private selected: Place | undefined;

  constructor(
    private readonly lines: Readonly<Record<string, string>>,
    private readonly onSelect: (place: Place | undefined, column: Column, scrolls: boolean) => void,
  ) {
    this.root.append(this.sheet);
    new ResizeObserver(() => this.scheduleArrows()).observe(this.sheet);
  }

  render(settings: TableSettings): void {
    const { columns } = settings;
    const { sections } = columns[0].alignment;
    if (columns !== this.settings.columns) {
      this.unfolded.clear();
      this.selected = undefined;
      this.root.scrollTop = 0;
    }
    this.settings = settings;
    const rows = sections.flatMap((section) => section.rows);
    const hasNews = columns.some(({ step }) => step.isVisible || step.remarks.length > 0);
    const showsAll = settings.showsAll || rows.length <= SMALL_FUNCTION || !hasNews;
    for (const known of [this.elements, this.folds, this.unfilled]) known.clear();
    this.rowCount = 0;
    const isOpen = (section: Section) =>
      showsAll ||
      this.unfolded.has(section) ||
      columns.some((column) => column.touches(section)) ||
      this.hasReason(section) ||
      section.rows.some((row) => this.isNotable(row));
    const titles = columns.map(({ step, isInput }) =>
      element(
        'div',
        'cell',
        element('span', 'title', isInput ? 'before ' : 'after ', element('strong', '', step.title)),
        !isInput && element('div', 'effect', describeStep(step)),
      ),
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

  /** Marks a place, and unfolds it if need be. */
  select(place: Place, scrolls: boolean): void {
    this.selected = place;
    const section = sectionOf(place);
    if (!this.elements.has(section) && !this.unfilled.has(section)) this.folds.get(section)?.([section]);
    this.unfilled.get(section)?.();
    if (!this.elements.has(place)) this.folds.get(place)?.([place]);
    this.markSelection();
    if (scrolls) this.scrollTo(place, 3);
  }

  /** The blocks around it get their true heights only once they are on the screen. */
  private scrollTo(place: Place, repeats: number): void {
    if (place !== this.selected) return;
    this.elements.get(place)?.scrollIntoView({ block: 'center' });
    if (repeats > 0) requestAnimationFrame(() => this.scrollTo(place, repeats - 1));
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
    const isWanted = (row: Row | undefined) =>
      !row || showsAll || near.has(row) || this.unfolded.has(section);
    // One instruction takes no more room than the button that would unfold it.
    const open = new Set(
      rows.filter((row, at) => isWanted(row) || (isWanted(rows[at - 1]) && isWanted(rows[at + 1]))),
    );
    const rendered = element('section', '');
    let line: string | undefined;
    const renderInstr = (row: Row) => {
      const { source } = row.instrs.findLast((instr) => instr?.source) ?? {};
      const previous = line;
      line = source ? `${source.file}:${source.line}` : line;
      return fill(
        document.createDocumentFragment(),
        this.settings.showsSource && line !== undefined && line !== previous && this.renderSource(line),
        this.renderRow(row, 'row', (column, goTo) => instrCell(row, column, showsRefusals, goTo)),
      );
    };
    const fillIn = () => {
      this.unfilled.delete(section);
      fill(
        rendered,
        this.renderRow(section, 'row label', (column, goTo) =>
          blockCell(section, column, showsRefusals, goTo),
        ),
        this.folded(rows, (row) => open.has(row), 'instruction', renderInstr),
      );
    };
    if (this.rowCount < FIRST_ROWS) fillIn();
    else this.unfilled.set(section, fillIn);
    this.rowCount += open.size + 1;
    // The browser lays out only the sections near the screen, and guesses the others' height from this.
    rendered.style.setProperty('--rows', String(open.size + 1));
    rendered.addEventListener('contentvisibilityautostatechange', (event) => {
      if (!(event as ContentVisibilityAutoStateChangeEvent).skipped) this.unfilled.get(section)?.();
      this.scheduleArrows();
    });
    return rendered;
  }

  private renderSource(line: string): HTMLElement {
    return element('div', 'source', element('span', 'place', line.replace(/.*\//, '')), this.lines[line]);
  }

  private renderRow(
    place: Place,
    className: string,
    renderCell: (column: Column, goTo: (other: Place | undefined) => void) => HTMLElement,
  ): HTMLElement {
    const cells = this.settings.columns.map((column) => {
      const cell = renderCell(column, (other) => this.onSelect(other, column, true));
      cell.addEventListener('click', () => this.onSelect(place, column, false));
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
    renderItem: (item: Item) => Node,
  ): Child[] {
    const runs: (Node | Item[])[] = [];
    for (const item of items) {
      const last = runs.at(-1);
      if (isOpen(item)) runs.push(renderItem(item));
      else if (Array.isArray(last)) last.push(item);
      else runs.push([item]);
    }
    return runs.map((run) => {
      if (!Array.isArray(run)) return run;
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
