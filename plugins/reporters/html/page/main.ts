// The script of the HTML report. The build bundles it into dist/report-page.js.

import type { FunctionData, PageIndex } from '../data';
import { element } from './dom';
import { FunctionView } from './function-view';
import { Sidebar } from './sidebar';
import style from './style.css';

const dataOf = (id: string) => document.getElementById(id)?.textContent ?? '';
const index: PageIndex = JSON.parse(dataOf('index'));
const compressed = dataOf('functions').split('\n');

/** By name, so that reloading after another run shows the same function. */
function addressOf(position: number): string {
  const { name, file } = index.functions[position];
  return `#${new URLSearchParams(index.files.length > 1 ? { file: index.files[file].input, fn: name } : { fn: name })}`;
}

function decode(position: number): Promise<FunctionData> {
  const bytes = Uint8Array.from(atob(compressed[position]), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate-raw'))).json();
}

const sidebar = new Sidebar(index, (position) => {
  location.hash = addressOf(position);
});
let view: FunctionView | undefined;

async function showAddressed(): Promise<void> {
  const { functions } = index;
  const { hash } = location;
  const addressed = functions.findIndex((_, at) => addressOf(at) === hash);
  const position =
    addressed >= 0
      ? addressed
      : Math.max(
          0,
          functions.findIndex((fn) => fn.changedBy.length > 0),
        );
  sidebar.mark(position);
  const data = await decode(position);
  if (location.hash !== hash) return;
  view = new FunctionView(functions[position], data, index);
  document.querySelector('main')?.replaceWith(view.root);
  document.title = `${functions[position].name} · mirpipe`;
  view.open();
}

const KEYS = new Map<string, () => void>([
  ['/', () => sidebar.search.focus()],
  ['j', () => sidebar.step(1)],
  ['k', () => sidebar.step(-1)],
  ['n', () => view?.step(1)],
  ['p', () => view?.step(-1)],
]);

document.addEventListener('keydown', (event) => {
  const action = KEYS.get(event.key);
  if (!action || event.target === sidebar.search || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});

const isEmpty = index.functions.length === 0;
document.head.append(element('style', '', style));
document.body.append(
  sidebar.root,
  element('main', '', isEmpty && element('p', 'empty', 'This run has no functions.')),
);
if (!isEmpty) {
  addEventListener('hashchange', showAddressed);
  showAddressed();
}
