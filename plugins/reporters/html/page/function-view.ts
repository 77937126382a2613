import type { FunctionData, FunctionEntry, PageIndex } from '../data';
import { Alignment, type Place, type Row } from './align';
import { Column } from './column';
import { DecisionList } from './decisions';
import { button, element, fill, toggle } from './dom';
import { GraphView } from './graph';
import { Table } from './table';

/** These last from one function to the next. */
const preferences = { showsAll: false, showsRefusals: true };

/** One function: its pipeline, its code, its graph and its decisions, kept in step. */
export class FunctionView {
  readonly root: HTMLElement;
  private readonly alignment: Alignment;
  private readonly columns: Column[];
  private readonly visible: Set<Column>;
  private readonly pipeline = element('nav', 'pipeline');
  private readonly table: Table;
  private readonly graph: GraphView;
  private readonly decisions: DecisionList;
  private current: Column;
  private selected: Place | undefined;

  constructor(entry: FunctionEntry, data: FunctionData, index: PageIndex) {
    const alignment = new Alignment(data);
    this.alignment = alignment;
    this.columns = [-1, ...data.passes.keys()].map((pass) => new Column(alignment, pass));
    const changers = this.columns.filter((column) => column.pass?.changed);
    const decider = this.columns.find((column) => column.remarks.length > 0);
    this.current = changers[0] ?? decider ?? this.columns[0];
    this.visible = new Set([this.columns[0], this.current, ...changers]);
    this.table = new Table(alignment, (place, column) => this.select(place, column));
    this.graph = new GraphView(alignment, (number) => this.select(alignment.sectionOf.get(number)));
    this.decisions = new DecisionList(index.statistics, (remark) =>
      this.select(alignment.placeOf.get(remark)),
    );
    const preference = (label: string, name: keyof typeof preferences) =>
      toggle(label, preferences[name], (isOn) => {
        preferences[name] = isOn;
        this.renderTable();
      });
    const header = element(
      'header',
      '',
      element('h1', '', entry.name, element('span', 'note', index.files[entry.file].input)),
      preference('Refusals', 'showsRefusals'),
      preference('Unchanged code', 'showsAll'),
      button('plain', () => this.step(-1), element('kbd', '', 'p'), 'Previous change'),
      button('plain', () => this.step(1), element('kbd', '', 'n'), 'Next change'),
    );
    const side = element('aside', '', this.graph.root, this.decisions.root);
    this.root = element('main', '', header, this.pipeline, this.table.root, side);
  }

  /** Call once `root` is in the page, since the graph needs its size. */
  open(): void {
    this.renderTable();
    this.showCurrent();
  }

  /** Goes to the next or the previous changed instruction. */
  step(direction: 1 | -1): void {
    const { changes } = this.table;
    const at = changes.indexOf(this.selected as Row);
    const row = changes.at(at < 0 ? Math.min(0, direction) : (at + direction) % changes.length);
    if (!row) return;
    const changers = [this.current, ...this.visible].filter((column) => column.isChangedAt(row));
    this.select(row, changers[0]);
  }

  private select(place: Place | undefined, column = this.current): void {
    if (!place) return;
    this.selected = place;
    if (column.pass) this.current = column;
    this.table.select(place);
    this.table.scrollToColumn(column);
    this.showCurrent();
  }

  private renderTable(): void {
    this.table.render({ ...preferences, columns: this.columns.filter((column) => this.visible.has(column)) });
  }

  private showCurrent(): void {
    const { current, selected } = this;
    fill(
      this.pipeline,
      this.columns.map((column) => this.renderStage(column)),
    );
    this.decisions.show(current);
    const place = selected ?? this.alignment.sections.find((section) => current.touches(section));
    const linked =
      place && 'section' in place ? current.linksAt(place).flatMap(({ from, to }) => [from, to]) : [];
    const sections = [place ?? [], linked].flat().map((each) => ('section' in each ? each.section : each));
    this.graph.show(
      current,
      sections.map((section) => section.number),
    );
  }

  private renderStage(column: Column): HTMLElement {
    const { pass, title } = column;
    const state = !pass ? '' : pass.changed ? 'changed' : pass.skipped ? 'skipped' : 'no change';
    const setVisible = (isVisible: boolean) => {
      this.visible[isVisible ? 'add' : 'delete'](column);
      this.renderTable();
    };
    const choose = () => {
      this.current = column;
      setVisible(true);
      this.showCurrent();
      this.table.scrollToColumn(column);
    };
    const box = toggle('', this.visible.has(column), setVisible);
    box.title = `Show the column for ${title}`;
    const classes = `stage ${pass?.changed ? 'changed' : ''} ${column === this.current ? 'active' : ''}`;
    return element('span', classes, box, button('', choose, title, element('span', 'note', state)));
  }
}
