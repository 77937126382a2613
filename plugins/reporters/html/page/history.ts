import { highlight } from './code';
import { button, element, fill } from './dom';
import { type Located, locate, type Step } from './step';

export interface Episode extends Located {
  readonly step: Step;
  readonly what: string;
  /** Its text before an edit. */
  readonly earlier: string | undefined;
}

/** What each step did to an instruction, to what it came from, and to what took its place. */
export function historyOf(steps: readonly Step[], id: number): Episode[] {
  const ids = new Set([id]);
  let earliest = id;
  for (const step of steps.toReversed()) {
    if (!step.added.has(earliest)) continue;
    const replaced = [...step.replacements].find(([, added]) => added === earliest)?.[0];
    earliest = locate(step.after, earliest)?.instr.copyOf ?? replaced ?? earliest;
    ids.add(earliest);
  }
  const episodes: Episode[] = [];
  let current = earliest;
  for (const step of steps) {
    const heir =
      [...ids].find((each) => each !== current && step.added.has(each)) ?? step.replacements.get(current);
    if (heir === undefined && !step.touches(current)) continue;
    const was = locate(step.before, current);
    current = heir ?? current;
    const is = locate(step.after, current);
    episodes.push({
      step,
      what: describe(step, was, is),
      earlier: step.edited.has(current) ? was?.instr.text : undefined,
      ...((is ?? was) as Located),
    });
  }
  return episodes;
}

function describe(step: Step, was: Located | undefined, is: Located | undefined): string {
  const [from, to] = [was, is].map((place) => `bb.${place?.block.number}`);
  if (!is) return `erased from ${from}`;
  if (!was) return `made in ${to}`;
  const { id, copyOf } = is.instr;
  if (id !== was.instr.id) return copyOf === undefined ? `replaced in ${to}` : `copied to ${to}`;
  if (!step.moved.has(id)) return `edited in ${to}`;
  return `${step.edited.has(id) ? 'edited and ' : ''}moved ${is.block.id === was.block.id ? 'within' : `from ${from} to`} ${to}`;
}

/** One instruction's way through the whole pipeline. */
export class HistoryList {
  readonly root = element('section', 'history');

  constructor(private readonly onSelect: (step: Step, id: number) => void) {}

  show(episodes: readonly Episode[] | undefined, current: Step): void {
    this.root.hidden = !episodes;
    const scrollTop = this.root.lastElementChild?.scrollTop ?? 0;
    const items = episodes?.map(({ step, what, instr, earlier }) =>
      button(
        `decision ${step === current ? 'active' : ''}`,
        () => this.onSelect(step, instr.id),
        element('div', '', element('strong', '', step.title), element('span', 'note', what)),
        element('code', what.startsWith('erased') ? 'gone' : '', highlight(instr.text, earlier)),
      ),
    );
    const list = element(
      'div',
      'list',
      items,
      items?.length === 0 && element('p', 'empty', 'No pass touches it.'),
    );
    fill(this.root, element('h2', '', 'This instruction'), list);
    list.scrollTop = scrollTop;
    list.querySelector('.active')?.scrollIntoView({ block: 'nearest' });
  }
}
