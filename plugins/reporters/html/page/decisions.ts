import type { RemarkReport } from 'mirpipe';
import { explain, route } from '../../explain';
import { remarkTag } from './cells';
import { highlight } from './code';
import type { Column } from './column';
import { button, element, fill } from './dom';

const FILTERS: Record<string, (remark: RemarkReport) => boolean> = {
  all: () => true,
  applied: ({ kind }) => kind === 'applied',
  refused: ({ kind }) => kind === 'refused',
  overruled: ({ overruledBy }) => overruledBy !== undefined,
};
const PAGE = 100;

/** One pass's statistics, and the reason for each of its decisions. */
export class DecisionList {
  readonly root = element('section', 'decisions');
  private column: Column | undefined;

  constructor(
    private readonly descriptions: Readonly<Record<string, Readonly<Record<string, string>>>>,
    private readonly onSelect: (remark: RemarkReport, column: Column) => void,
  ) {}

  show(column: Column): void {
    if (column !== this.column) this.render(column, 'all', PAGE);
    this.column = column;
  }

  private render(column: Column, filter: string, limit: number): void {
    const { pass, remarks, title } = column;
    const filters = Object.entries(FILTERS).map(([name, test]) => {
      const count = remarks.filter(test).length;
      const choose = () => this.render(column, name, PAGE);
      return count > 0 && button(name === filter ? 'chip active' : 'chip', choose, `${name} ${count}`);
    });
    const statistics = Object.entries(pass?.statistics ?? {}).map(([name, count]) =>
      element(
        'div',
        'statistic',
        element('strong', '', String(count)),
        this.descriptions[title]?.[name] ?? name,
      ),
    );
    const chosen = remarks.filter(FILTERS[filter]);
    const showMore = () => {
      const { scrollTop } = list;
      this.render(column, filter, limit * 4);
      this.root.lastElementChild?.scrollTo(0, scrollTop);
    };
    const absence = pass?.skipped ? `Skipped, because ${pass.skipped}.` : 'No move was made or refused here.';
    const list = element(
      'div',
      'list',
      statistics,
      chosen.slice(0, limit).map((remark) => this.renderRemark(remark, column)),
      chosen.length > limit && button('fold', showMore, `${chosen.length - limit} more`),
      remarks.length === 0 && element('p', 'empty', absence),
    );
    const note = element('span', 'note', pass && `${title}, ${pass.milliseconds.toFixed(1)} ms`);
    fill(this.root, element('h2', '', 'Decisions', note), element('div', 'chips', filters), list);
  }

  private renderRemark(remark: RemarkReport, column: Column): HTMLElement {
    const { instr, source } = remark;
    const place = source && element('span', 'note', `${source.file.replace(/.*\//, '')}:${source.line}`);
    return button(
      'decision',
      () => this.onSelect(remark, column),
      element('div', '', remarkTag(remark), route(remark, '→'), place),
      instr !== undefined && element('code', '', highlight(instr)),
      element('div', 'why', explain(remark)),
    );
  }
}
