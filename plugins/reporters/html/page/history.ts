import { highlight } from './code';
import { button, element, fill } from './dom';
import { type Located, locate, type Step } from './step';

export interface Episode extends Located {
  readonly step: Step;
  readonly what: string;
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
    const edits = [
      step.moved.has(current) && `moved from bb.${was?.block.number}`,
      step.edited.has(current) && 'edited',
    ];
    const succession = is?.instr.copyOf === undefined ? 'erased; in its place' : 'copied';
    const what = !was
      ? 'made'
      : !is
        ? 'erased'
        : heir !== undefined
          ? succession
          : edits.filter(Boolean).join(', ');
    episodes.push({ step, what, ...((is ?? was) as Located) });
  }
  return episodes;
}

/** One instruction's way through the whole pipeline. */
export class HistoryList {
  readonly root = element('section', 'history');

  constructor(private readonly onSelect: (step: Step, id: number) => void) {}

  show(episodes: readonly Episode[] | undefined, current: Step): void {
    this.root.hidden = !episodes;
    const scrollTop = this.root.lastElementChild?.scrollTop ?? 0;
    const items = episodes?.map(({ step, what, instr, block }, at) =>
      button(
        `decision ${step === current ? 'active' : ''}`,
        () => this.onSelect(step, instr.id),
        element(
          'div',
          '',
          element('strong', '', step.title),
          element('span', 'note', `${what} · bb.${block.number}`),
        ),
        element(
          'code',
          what === 'erased' ? 'gone' : '',
          highlight(instr.text, what.endsWith('edited') ? episodes[at - 1]?.instr.text : undefined),
        ),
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
