import { plural } from '../../../support';
import type { PageIndex } from '../data';
import { amendAddress } from './address';
import { button, element, fill, toggle } from './dom';

const PAGE = 300;

const keys = (...names: string[]) => names.map((name) => element('kbd', '', name));

/** A search for `machine-cp` finds `machine-cp,1` too, but not `machine-cp-twice`. */
const isNamed = (pass: string, word: string) =>
  [pass, pass.replace(/,\d+$/, '')].some((name) => name.toLowerCase() === word);

/** The searchable list of functions. */
export class Sidebar {
  readonly search = Object.assign(element('input', ''), {
    type: 'search',
    placeholder: 'Search functions or passes  /',
  });
  readonly root: HTMLElement;
  /** Holds the list of the open function's passes. */
  readonly passes = element('div', 'passes-slot');
  private readonly list = element('div', 'list');
  private matches: number[] = [];
  private onlyChanged = false;
  private current = -1;
  private limit = PAGE;

  constructor(
    private readonly index: PageIndex,
    private readonly onOpen: (position: number, pass: string | undefined) => void,
  ) {
    const { functions, files } = index;
    const changed = functions.filter((fn) => fn.changedBy.length > 0).length;
    const errors = files.map(({ error }) => error !== undefined && element('pre', 'error', error));
    const search = () => {
      amendAddress({ search: this.search.value });
      this.render();
    };
    this.search.addEventListener('input', search);
    this.search.addEventListener('keydown', ({ key }) => {
      if (key === 'Enter' && this.matches.length > 0) this.open(this.matches[0]);
      if (key === 'Escape') {
        this.search.value = '';
        search();
      }
      if (key === 'Enter' || key === 'Escape') this.search.blur();
    });
    this.root = element(
      'nav',
      'sidebar',
      element(
        'div',
        'brand',
        'mirpipe',
        element(
          'span',
          'note',
          changed === functions.length
            ? plural(changed, 'function')
            : `${changed} of ${functions.length} changed`,
        ),
      ),
      this.search,
      changed < functions.length &&
        toggle('Only changed functions', false, (isOn) => {
          this.onlyChanged = isOn;
          this.render();
        }),
      errors,
      this.list,
      this.passes,
      element('div', 'hint', keys('j', 'k'), 'functions ', keys('[', ']'), 'passes'),
    );
  }

  focusSearch(): void {
    document.body.classList.remove('left-closed');
    this.search.focus();
  }

  mark(position: number, search: string): void {
    this.current = position;
    this.search.value = search;
    this.match();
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

  private get words(): string[] {
    return this.search.value.toLowerCase().split(/\s+/);
  }

  /** At the pass that was searched for, if one was. */
  private open(position: number): void {
    const { changedBy } = this.index.functions[position];
    this.onOpen(
      position,
      changedBy.find((pass) => this.words.some((word) => isNamed(pass, word))),
    );
  }

  private match(): void {
    const { functions, files } = this.index;
    const { words } = this;
    this.matches = [...functions.keys()].filter((at) => {
      const { name, demangled = '', file, changedBy } = functions[at];
      const text = `${name} ${demangled} ${files.length > 1 ? files[file].input : ''}`.toLowerCase();
      const fits = (word: string) => text.includes(word) || changedBy.some((pass) => isNamed(pass, word));
      return (!this.onlyChanged || changedBy.length > 0) && words.every(fits);
    });
  }

  private render(): void {
    const { functions, files } = this.index;
    this.match();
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
    const { name, demangled = name, changedBy, applied, overruled, differs } = this.index.functions[at];
    const isChanged = changedBy.length > 0;
    const item = button(
      `function ${isChanged ? 'changed' : ''} ${at === this.current ? 'active' : ''}`,
      () => this.open(at),
      element('span', 'name', demangled),
      differs && element('span', 'tag differs', 'differs'),
      overruled > 0 && element('span', 'tag overruled', String(overruled)),
      applied > 0 && element('span', 'tag applied', String(applied)),
    );
    item.title = `${demangled}\n${plural(applied, 'move')} made, ${overruled} overruled`;
    return item;
  }
}
