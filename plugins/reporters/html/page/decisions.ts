import type { RemarkReport } from 'mirpipe';
import { describeCheck, explain, route } from '../../explain';
import type { PackedPass } from '../data';
import { remarkTag } from './cells';
import { highlight } from './code';
import { button, type Child, element, fill } from './dom';
import type { Step } from './step';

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
  private step: Step | undefined;

  constructor(
    private readonly descriptions: Readonly<Record<string, Readonly<Record<string, string>>>>,
    private readonly onSelect: (remark: RemarkReport) => void,
  ) {}

  show(step: Step): void {
    if (step !== this.step) this.render(step, 'all', PAGE);
    this.step = step;
  }

  private render(step: Step, filter: string, limit: number): void {
    const { pass, remarks, title } = step;
    const filters = Object.entries(FILTERS).map(([name, test]) => {
      const count = remarks.filter(test).length;
      const choose = () => this.render(step, name, PAGE);
      return count > 0 && button(name === filter ? 'chip active' : 'chip', choose, `${name} ${count}`);
    });
    const statistics = Object.entries(pass?.statistics ?? {}).map(([name, count]) =>
      element(
        'div',
        'statistic',
        `${this.descriptions[title]?.[name] ?? name}: `,
        element('strong', '', String(count)),
      ),
    );
    const chosen = remarks.filter(FILTERS[filter]);
    const showMore = () => {
      const { scrollTop } = list;
      this.render(step, filter, limit * 4);
      this.root.lastElementChild?.scrollTo(0, scrollTop);
    };
    const list = element(
      'div',
      'list',
      renderCheck(pass?.check),
      statistics,
      chosen.slice(0, limit).map((remark) => this.renderRemark(remark)),
      chosen.length > limit && button('fold', showMore, `${chosen.length - limit} more`),
      remarks.length === 0 && element('p', 'empty', describeAbsence(pass)),
    );
    const note = element(
      'span',
      'note',
      pass && !pass.isLlvm ? `${title}, ${pass.milliseconds.toFixed(1)} ms` : title,
    );
    fill(
      this.root,
      element('h2', '', pass && !pass.isLlvm ? 'Decisions' : 'Remarks', note),
      element('div', 'chips', filters),
      list,
    );
  }

  private renderRemark(remark: RemarkReport): HTMLElement {
    const { instr, source } = remark;
    const place = source && element('span', 'note', `${source.file.replace(/.*\//, '')}:${source.line}`);
    return button(
      'decision',
      () => this.onSelect(remark),
      element('div', '', remarkTag(remark), route(remark, '→'), place),
      instr !== undefined && element('code', '', highlight(instr)),
      element('div', 'why', explain(remark)),
    );
  }
}

function renderCheck(check: PackedPass['check']): Child {
  if (!check) return undefined;
  if (check.verdict === 'differs')
    return element('pre', 'error verdict', `differs: ${check.reason}\n${check.details}`);
  return element('div', 'statistic', describeCheck(check));
}

function describeAbsence(pass: PackedPass | undefined): string {
  if (!pass)
    return "This is all that LLVM did between two of mirpipe's passes. 'mirpipe trace' shows it pass by pass.";
  if (pass.skipped) return `Skipped, because ${pass.skipped}.`;
  return pass.isLlvm ? 'LLVM made no remark here.' : 'No move was made or refused here.';
}
