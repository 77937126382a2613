import type { RemarkReport } from 'mirpipe';
import { explain, route } from '../../explain';
import { type Place, type Row, type Section, sectionOf } from './align';
import { highlight, lostWords } from './code';
import type { Column } from './column';
import { button, type Child, element, formatFrequency, formatShare } from './dom';

type GoTo = (place: Place | undefined) => void;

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

/** Each names the other end's block by the number that it has at that end. */
function linksAt(place: Place, column: Column, goTo: GoTo): HTMLElement[] {
  return column.linksAt(place).map(({ from, to, isCopy }) => {
    const [other, stage, word] = from === place ? [to, column.after, 'to'] : [from, column.before, 'from'];
    const { sections } = column.alignment;
    const isBlock = !('section' in place);
    const isBelow = isBlock && sections.indexOf(to as Section) > sections.indexOf(from as Section);
    const where = isBlock
      ? `${isBelow ? 'down' : 'up'}${word === 'from' ? ' to here' : ''}`
      : `${word} bb.${sectionOf(other).blocks[stage]?.number}`;
    return button('link', () => goTo(other), `${isCopy ? 'copied' : 'moved'} ${where}`);
  });
}

export function instrCell(row: Row, column: Column, showsRefusals: boolean, goTo: GoTo): HTMLElement {
  const change = column.changeAt(row);
  const cell = element('div', `cell ${change}`);
  const remarks = column.remarksAt(row, showsRefusals).map(reason);
  const instr = row.instrs[column.after] ?? row.instrs[column.before];
  if (change === 'absent' || !instr) {
    cell.append(...remarks);
    return cell;
  }
  const { text, isBundled } = instr;
  const isEdited = (change === 'edited' || change === 'arrived') && column.step.edited.has(row.id);
  const earlier = isEdited ? column.instrBefore(row.id)?.text : undefined;
  const lost = earlier !== undefined && lostWords(text, earlier);
  const parts = [
    element('code', '', highlight(text, earlier)),
    lost && element('del', '', lost),
    linksAt(row, column, goTo),
  ];
  cell.title = text;
  cell.append(element('div', isBundled ? 'line bundled' : 'line', parts), ...remarks);
  return cell;
}

export function blockCell(section: Section, column: Column, showsRefusals: boolean, goTo: GoTo): HTMLElement {
  const change = column.changeAt(section);
  const stage = section.blocks[column.after] ? column.after : column.before;
  const block = section.blocks[stage];
  if (!block) return element('div', 'cell absent');
  const blockNumbered = (to: number) => column.alignment.listings[stage].find(({ number }) => number === to);
  const successors = block.successors.map(({ to, probability }) =>
    button(
      'edge',
      () => goTo(column.find(blockNumbered(to)?.id)),
      `bb.${to}`,
      block.successors.length > 1 && ` ${formatShare(probability)}`,
    ),
  );
  const earlier = (column.alignment.places[column.before].get(section.id) as Section | undefined)?.blocks[
    column.before
  ];
  const isGone = stage !== column.after;
  return element(
    'div',
    `cell ${change}`,
    element('strong', '', block.label),
    element('span', 'frequency', formatFrequency(block.frequency)),
    earlier && earlier.number !== block.number && element('span', 'tag', `was bb.${earlier.number}`),
    (change === 'added' || change === 'removed') &&
      element('span', 'tag', change === 'added' ? 'new' : 'erased'),
    !isGone && [
      block.loopDepth > 0 && element('span', 'tag', `loop depth ${block.loopDepth}`),
      block.attributes && element('span', 'tag', block.attributes),
      successors.length > 0 && element('span', 'successors', '→', successors),
    ],
    linksAt(section, column, goTo),
    !isGone &&
      block.liveIns &&
      element('code', 'live-ins', 'liveins: ', highlight(block.liveIns, earlier?.liveIns)),
    column.remarksAt(section, showsRefusals).map(reason),
  );
}
