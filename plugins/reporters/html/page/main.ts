// The script of the HTML report. The build bundles it into dist/report-page.js.

import type { FunctionData, PageIndex } from '../data';
import { hashWith, readAddress } from './address';
import { element, fill } from './dom';
import { FunctionView } from './function-view';
import { panelEdge } from './panel';
import { Sidebar } from './sidebar';
import style from './style.css';

const dataOf = (id: string) => document.getElementById(id)?.textContent ?? '';
const index: PageIndex = JSON.parse(dataOf('index'));
const compressed = dataOf('functions').split('\n');
const { files, functions } = index;

function decode(position: number): Promise<FunctionData> {
  const bytes = Uint8Array.from(atob(compressed[position]), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate-raw'))).json();
}

const sidebar = new Sidebar(index, (position, pass) => {
  const { name, file } = functions[position];
  location.hash = hashWith({ file: files.length > 1 ? files[file].input : undefined, fn: name, pass });
});
const content = element('div', 'content');
let view: FunctionView | undefined;
let requests = 0;

function showNotice(text: string): void {
  view = undefined;
  fill(sidebar.passes);
  fill(content, element('main', '', element('p', 'empty notice', text)));
}

function findAddressed(): number {
  const { fn, file } = readAddress();
  if (fn === undefined) {
    const shown =
      functions.find(({ differs }) => differs) ?? functions.find(({ changedBy }) => changedBy.length > 0);
    return shown ? functions.indexOf(shown) : 0;
  }
  return functions.findIndex(
    (entry) => entry.name === fn && (file === undefined || files[entry.file].input === file),
  );
}

async function showAddressed(): Promise<void> {
  const request = ++requests;
  const { fn, file, pass, search = '' } = readAddress();
  const position = findAddressed();
  const entry = functions[position];
  sidebar.mark(position, search);
  document.title = entry ? `${entry.demangled ?? entry.name} · mirpipe` : 'mirpipe report';
  if (!entry)
    return showNotice(
      fn === undefined
        ? 'This run has no functions.'
        : `This report has no function '${fn}'${file ? ` in '${file}'` : ''}.`,
    );
  const data = await decode(position);
  if (request !== requests) return;
  if (data.passes.length === 0) return showNotice(`No pass ran on '${entry.name}'.`);
  view = new FunctionView(entry, data, index, pass);
  fill(sidebar.passes, view.passes.root);
  fill(content, view.root, panelEdge('right'), view.side);
  view.open();
  // The list of passes has taken some of its room.
  sidebar.mark(position, sidebar.search.value);
}

const KEYS = new Map<string, () => void>([
  ['/', () => sidebar.focusSearch()],
  ['j', () => sidebar.step(1)],
  ['k', () => sidebar.step(-1)],
  [']', () => view?.stepPass(1)],
  ['[', () => view?.stepPass(-1)],
  ['n', () => view?.stepChange(1)],
  ['p', () => view?.stepChange(-1)],
]);

document.addEventListener('keydown', (event) => {
  const action = KEYS.get(event.key);
  const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState('AltGraph');
  if (!action || event.target === sidebar.search || isShortcut) return;
  event.preventDefault();
  action();
});

document.head.append(element('style', '', style));
document.body.append(sidebar.root, panelEdge('left'), content);
addEventListener('hashchange', showAddressed);
showAddressed();
