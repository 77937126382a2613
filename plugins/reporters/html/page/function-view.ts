import type { FunctionData, FunctionEntry, PageIndex } from '../data';
import { amendAddress } from './address';
import { type Place, sectionOf } from './align';
import { type Column, columnsFor } from './column';
import { DecisionList } from './decisions';
import { button, element, toggle } from './dom';
import { GraphView } from './graph';
import { HistoryList, historyOf } from './history';
import { PassList } from './passes';
import { type Step, stepsOf } from './step';
import { Table } from './table';

/** These last from one function to the next. */
const preferences = { showsAll: false, showsRefusals: true, showsSource: true };

/** One function: its pipeline, its code, its graph and its decisions, kept in step. It must have a pass. */
export class FunctionView {
  readonly root: HTMLElement;
  readonly side: HTMLElement;
  readonly passes: PassList;
  private readonly steps: Step[];
  private readonly pinned = new Set<Step>();
  private readonly table: Table;
  private readonly graph = new GraphView((id) => this.select(this.column.find(id)));
  private readonly history = new HistoryList((step, id) => this.choose(step, id));
  private readonly decisions: DecisionList;
  private columns: Column[] = [];
  private current: Step;
  private selected: Place | undefined;
  /** The selected instruction's id, which lasts through the steps that do not have it. */
  private followed: number | undefined;

  constructor(
    entry: FunctionEntry,
    private readonly data: FunctionData,
    index: PageIndex,
    wanted: string | undefined,
  ) {
    this.steps = stepsOf(data);
    this.current = this.firstToShow(wanted);
    this.table = new Table(data.lines, (place, column, scrolls) => this.select(place, column, scrolls));
    this.decisions = new DecisionList(index.statistics, (remark) => this.select(this.column.placeOf(remark)));
    this.passes = new PassList(
      this.steps,
      (step) => this.choose(step),
      (step, isPinned) => {
        this.pinned[isPinned ? 'add' : 'delete'](step);
        this.choose(this.current);
      },
    );
    const preference = (label: string, name: keyof typeof preferences) =>
      toggle(label, preferences[name], (isOn) => {
        preferences[name] = isOn;
        this.table.render({ ...preferences, columns: this.columns });
      });
    const title = element(
      'h1',
      '',
      element('span', 'name', entry.demangled ?? entry.name),
      element('span', 'note', index.files[entry.file].input),
    );
    title.title = [entry.demangled ?? [], entry.name].flat().join('\n');
    const hasSource = this.steps.some(({ after }) => after[0]?.instrs.some((instr) => instr.source));
    const { divergence } = data;
    const header = element(
      'header',
      '',
      title,
      element(
        'div',
        'controls',
        preference('Refusals', 'showsRefusals'),
        preference('Unchanged code', 'showsAll'),
        (hasSource || Object.keys(data.lines).length > 0) && preference('Source', 'showsSource'),
        button('plain', () => this.stepChange(-1), element('kbd', '', 'p'), 'Previous change'),
        button('plain', () => this.stepChange(1), element('kbd', '', 'n'), 'Next change'),
      ),
      divergence &&
        element(
          'details',
          'divergence',
          element('summary', '', `The compilers part ways ${divergence.summary}`),
          element('pre', '', divergence.diff),
        ),
    );
    this.side = element('aside', '', this.graph.root, this.history.root, this.decisions.root);
    this.root = element('main', '', header, this.table.root);
  }

  /** Call once the parts are in the page, since the graph needs its size. */
  open(): void {
    this.render();
    this.showCurrent();
  }

  /** Goes to the next or the previous change, from wherever the selection is. */
  stepChange(direction: 1 | -1): void {
    const places = this.column.alignment.sections.flatMap((section) => [section, ...section.rows]);
    if (direction < 0) places.reverse();
    const start = places.indexOf(this.selected as Place) + 1;
    const changerOf = (place: Place) =>
      [this.column, ...this.columns].find((column) => column.isChangedAt(place));
    const place = [...places.slice(start), ...places.slice(0, start)].find(changerOf);
    if (place) this.select(place, changerOf(place));
  }

  stepPass(direction: 1 | -1): void {
    const { listed } = this.passes;
    const next = listed[listed.indexOf(this.current) + direction];
    if (next) this.choose(next);
  }

  private get column(): Column {
    return this.columns.findLast(({ step }) => step === this.current) as Column;
  }

  /** A step's name in the address. mirpipe's passes may run twice under one name. */
  private nameOf(step: Step): string {
    const run = this.steps.filter(({ title }) => title === step.title).indexOf(step);
    return run > 0 ? `${step.title} ${run + 1}` : step.title;
  }

  private firstToShow(wanted: string | undefined): Step {
    const tests: ((step: Step) => unknown)[] = [
      (step) => this.nameOf(step) === wanted,
      ({ pass, title }) => pass?.check?.verdict === 'differs' || title === this.data.divergence?.pass,
      ({ pass }) => pass?.changed && !pass.isLlvm,
      ({ pass, before }) => pass?.changed && before.length > 0,
      ({ remarks }) => remarks.length > 0,
      ({ after }) => after.length > 0,
    ];
    return tests.map((test) => this.steps.find(test)).find(Boolean) ?? this.steps[0];
  }

  /** Shows a step, with the same instruction or block selected. */
  private choose(step: Step, id = this.followed ?? this.selected?.id): void {
    this.current = step;
    this.render();
    const heirs =
      this.followed === undefined ? [] : historyOf(this.steps, this.followed).map(({ instr }) => instr.id);
    const place = [id, ...heirs].map((each) => this.column.find(each)).find(Boolean);
    this.selected = undefined;
    amendAddress({ pass: this.nameOf(step) });
    if (place) this.select(place);
    else this.showCurrent();
    this.table.scrollToColumn(this.column);
  }

  private render(): void {
    this.columns = columnsFor(this.steps.filter((step) => step === this.current || this.pinned.has(step)));
    this.table.render({ ...preferences, columns: this.columns });
  }

  private select(place: Place | undefined, column = this.column, scrolls = true): void {
    if (!place) return;
    if (!column.isInput && column.step !== this.current) {
      // Its column would otherwise go.
      this.pinned.add(this.current);
      this.current = column.step;
    }
    this.selected = place;
    this.followed = 'section' in place ? place.id : undefined;
    this.table.select(place, scrolls);
    if (scrolls) this.table.scrollToColumn(column);
    this.showCurrent();
  }

  private showCurrent(): void {
    const { current, column, selected, pinned, followed } = this;
    const episodes = followed === undefined ? undefined : historyOf(this.steps, followed);
    const divergent = this.data.divergence?.pass;
    this.passes.show({ current, pinned, divergent, followed: episodes?.map(({ step }) => step) ?? [] });
    this.history.show(episodes, current);
    this.decisions.show(current);
    const place = selected ?? column.alignment.sections.find((section) => column.touches(section));
    const linked = place ? column.linksAt(place).flatMap(({ from, to }) => [from, to]) : [];
    this.graph.show(
      column,
      [place ?? [], linked].flat().map((each) => sectionOf(each).id),
    );
  }
}
