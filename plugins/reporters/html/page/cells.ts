import type { RemarkReport } from 'mirpipe';
import { explain, route } from '../../explain';
import type { Row, Section } from './align';
import { highlight, lostWords } from './code';
import type { Column } from './column';
import { button, type Child, element, formatFrequency, formatShare } from './dom';

export function remarkTag({ kind, name, overruledBy }: RemarkReport): Child {
  return [
    element('span', `tag ${kind}`, kind === 'refused' && 'refused: ', name),
    overruledBy !== undefined && element('span', 'tag overruled', 'overruled'),
  ];
}

function reason(remark: RemarkReport): HTMLElement {
  const where = remark.to === undefined ? '' : `${route(remark, '→')}: `;
  return element('div', 'reason', remarkTag(remark), where + explain(remark));
}

export function instrCell(
  row: Row,
  column: Column,
  showsRefusals: boolean,
  goTo: (row: Row) => void,
): HTMLElement {
  const change = column.changeAt(row);
  const earlier = row.texts[column.before];
  const text = row.texts[column.after] ?? earlier;
  const cell = element('div', `cell ${change}`);
  if (text === undefined) return cell;
  cell.title = text;
  const links = column.linksAt(row).map(({ from, to, isCopy }) => {
    const other = from === row ? to : from;
    const label = `${isCopy ? 'copied' : 'moved'} ${from === row ? 'to' : 'from'} bb.${other.section.number}`;
    return button('link', () => goTo(other), label);
  });
  const lost = change === 'edited' && lostWords(text, earlier ?? '');
  const remarks = column.remarksAt(row, showsRefusals);
  const code = element('code', '', highlight(text, change === 'edited' ? earlier : undefined));
  cell.append(element('div', 'line', code, lost && element('del', '', lost), links), ...remarks.map(reason));
  return cell;
}

export function blockCell(
  section: Section,
  column: Column,
  showsRefusals: boolean,
  goTo: (block: number) => void,
): HTMLElement {
  const change = column.changeOf(section);
  const block = section.blocks[column.after] ?? section.blocks[column.before];
  if (!block) return element('div', 'cell absent');
  const successors = block.successors.map(({ to, probability }) =>
    button('edge', () => goTo(to), `bb.${to}`, block.successors.length > 1 && ` ${formatShare(probability)}`),
  );
  const earlier = section.blocks[column.before]?.liveIns;
  return element(
    'div',
    `cell ${change}`,
    element('strong', '', block.label),
    element('span', 'frequency', formatFrequency(block.frequency)),
    block.loopDepth > 0 && element('span', 'tag', `loop depth ${block.loopDepth}`),
    (change === 'added' || change === 'removed') &&
      element('span', 'tag', change === 'added' ? 'new' : 'erased'),
    successors.length > 0 && element('span', 'successors', '→', successors),
    block.liveIns && element('code', 'live-ins', 'liveins: ', highlight(block.liveIns, earlier)),
    column.remarksAt(section, showsRefusals).map(reason),
  );
}
