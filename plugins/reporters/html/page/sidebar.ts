import { plural } from '../../explain';
import type { PageIndex } from '../data';
import { button, element, fill, toggle } from './dom';

const PAGE = 300;

/** The searchable list of functions. */
export class Sidebar {
  readonly search = Object.assign(element('input', ''), {
    type: 'search',
    placeholder: 'Search functions or passes  /',
  });
  readonly root: HTMLElement;
  private readonly list = element('div', 'list');
  private matches: number[] = [];
  private onlyChanged = false;
  private current = -1;
  private limit = PAGE;

  constructor(
    private readonly index: PageIndex,
    private readonly open: (position: number) => void,
  ) {
    const { functions, files } = index;
    const changed = functions.filter((fn) => fn.changedBy.length > 0).length;
    const errors = files.map(({ error }) => error !== undefined && element('pre', 'error', error));
    this.search.addEventListener('input', () => this.render());
    this.search.addEventListener('keydown', ({ key }) => {
      if (key === 'Enter' && this.matches.length > 0) open(this.matches[0]);
      if (key === 'Enter' || key === 'Escape') this.search.blur();
    });
    this.root = element(
      'nav',
      'sidebar',
      element(
        'div',
        'brand',
        'mirpipe',
        element('span', 'note', `${changed} of ${plural(functions.length, 'function')} changed`),
      ),
      this.search,
      toggle('Only changed functions', false, (isOn) => {
        this.onlyChanged = isOn;
        this.render();
      }),
      errors,
      this.list,
      element('div', 'hint', element('kbd', '', 'j'), element('kbd', '', 'k'), 'next and previous function'),
    );
    this.render();
  }

  mark(position: number): void {
    this.current = position;
    this.limit = Math.max(this.limit, this.matches.indexOf(position) + 1);
    const hadFocus = this.list.contains(document.activeElement);
    this.render();
    const item = this.list.querySelector<HTMLElement>('.active');
    item?.scrollIntoView({ block: 'nearest' });
    if (hadFocus) item?.focus();
  }

  step(direction: 1 | -1): void {
    const next = this.matches[this.matches.indexOf(this.current) + direction];
    if (next !== undefined) this.open(next);
  }

  private render(): void {
    const { functions, files } = this.index;
    const words = this.search.value.toLowerCase().split(/\s+/);
    this.matches = [...functions.keys()].filter((at) => {
      const { name, file, changedBy } = functions[at];
      const text =
        `${name} ${changedBy.join(' ')} ${files.length > 1 ? files[file].input : ''}`.toLowerCase();
      return (!this.onlyChanged || changedBy.length > 0) && words.every((word) => text.includes(word));
    });
    const items = this.matches.slice(0, this.limit).map((at, position) => {
      const { file } = functions[at];
      const startsFile = files.length > 1 && functions[this.matches[position - 1]]?.file !== file;
      return [startsFile && element('div', 'file', files[file].input), this.renderItem(at)];
    });
    const hidden = this.matches.length - this.limit;
    const showMore = () => {
      this.limit *= 4;
      this.render();
    };
    fill(
      this.list,
      items,
      hidden > 0 && button('fold', showMore, `${hidden} more`),
      this.matches.length === 0 && element('p', 'empty', 'No function matches.'),
    );
  }

  private renderItem(at: number): HTMLElement {
    const { name, changedBy, applied, overruled } = this.index.functions[at];
    const isChanged = changedBy.length > 0;
    const item = button(
      `function ${isChanged ? 'changed' : ''} ${at === this.current ? 'active' : ''}`,
      () => this.open(at),
      element('span', 'name', name),
      overruled > 0 && element('span', 'tag overruled', String(overruled)),
      isChanged && element('span', 'tag applied', applied > 0 ? String(applied) : '•'),
    );
    item.title = `${name}\n${plural(applied, 'move')} made, ${overruled} overruled`;
    return item;
  }
}
