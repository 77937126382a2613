import { plural } from '../../../support';
import { button, type Child, element, fill, toggle } from './dom';
import type { Step } from './step';

/** Up to this many, steps that changed nothing are listed too. */
const FEW_STEPS = 12;

export interface PassListState {
  readonly current: Step;
  readonly pinned: ReadonlySet<Step>;
  /** Those that touch the selected instruction. */
  readonly followed: readonly Step[];
  /** Where two compilers part ways. */
  readonly divergent: string | undefined;
}

/** The function's pipeline, with what each step did. */
export class PassList {
  readonly root = element('section', 'passes');
  private readonly list = element('div', 'list');
  private showsAll: boolean;
  private state: PassListState = undefined as never;

  constructor(
    private readonly steps: readonly Step[],
    private readonly choose: (step: Step) => void,
    private readonly pin: (step: Step, isPinned: boolean) => void,
  ) {
    this.showsAll = steps.length <= FEW_STEPS;
    const changed = steps.filter((step) => step.isChanged).length;
    const all = toggle('All', this.showsAll, (isOn) => {
      this.showsAll = isOn;
      this.show(this.state);
    });
    fill(
      this.root,
      element('h2', '', 'Passes', element('span', 'note', `${changed} of ${steps.length} changed it`), all),
      this.list,
    );
  }

  get listed(): Step[] {
    const { current, pinned, divergent } = this.state;
    const isNotable = (step: Step) => step.isChanged || step.remarks.length > 0 || step.title === divergent;
    return this.steps.filter(
      (step) => this.showsAll || isNotable(step) || step === current || pinned.has(step),
    );
  }

  show(state: PassListState): void {
    const isNew = state.current !== this.state?.current;
    this.state = state;
    fill(
      this.list,
      this.listed.map((step) => this.renderStep(step)),
    );
    if (isNew) this.list.querySelector('.active')?.scrollIntoView({ block: 'nearest' });
  }

  private renderStep(step: Step): HTMLElement {
    const { current, pinned, followed, divergent } = this.state;
    const { title, pass, isChanged } = step;
    const box = toggle('', pinned.has(step), (isOn) => this.pin(step, isOn));
    box.title = `Keep the column for ${title}`;
    const differs = pass?.check?.verdict === 'differs' || title === divergent;
    const name = element('span', pass && !pass.isLlvm ? 'name own' : 'name', title);
    const item = button(
      '',
      () => this.choose(step),
      name,
      differs && element('span', 'tag differs', 'differs'),
      countsOf(step),
    );
    item.title = `${title}: ${describeStep(step)}`;
    const states = { changed: isChanged, active: step === current, followed: followed.includes(step) };
    const classes = Object.entries(states).flatMap(([each, isOn]) => (isOn ? each : []));
    return element('div', `stage ${classes.join(' ')}`, box, item);
  }
}

const SIGNS = { added: '+', removed: '−', moved: '↕', edited: '~' } as const;
type Kind = keyof typeof SIGNS;
const KINDS = Object.keys(SIGNS) as Kind[];

function countBy(ids: Pick<Step, Kind>, isCounted = (_: number) => true): [Kind, number][] {
  return KINDS.map((kind): [Kind, number] => [kind, [...ids[kind]].filter(isCounted).length]).filter(
    ([, count]) => count > 0,
  );
}

function countsOf(step: Step): Child {
  const counts = countBy(step, (id) => !step.debug.has(id));
  if (counts.length > 0)
    return counts.map(([kind, count]) => element('span', `count ${kind}`, `${SIGNS[kind]}${count}`));
  const other = countBy(step.blocks).length > 0 ? 'blocks' : step.isVisible && 'debug';
  return element('span', 'count', other || (step.pass?.skipped && 'skipped'));
}

export function describeStep(step: Step): string {
  if (step.pass?.skipped) return `skipped, because ${step.pass.skipped}`;
  const describe = (noun: string, counts: [Kind, number][]) =>
    counts.map(([kind, count], at) => `${at ? count : plural(count, noun)} ${kind}`).join(', ');
  const [code, debug] = [false, true].map((isDebug) => countBy(step, (id) => step.debug.has(id) === isDebug));
  const parts = [
    describe('instruction', code),
    describe('debug instruction', debug),
    describe('block', countBy(step.blocks)),
  ];
  const isRenumbered = step.after.some(({ number }, at) => number !== step.before[at]?.number);
  const otherwise = isRenumbered
    ? 'blocks renumbered'
    : step.isChanged
      ? 'no instruction changed'
      : 'no change';
  return parts.filter(Boolean).join('; ') || otherwise;
}
