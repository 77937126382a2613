// Brings a function's header up to date with its edits. Editing llc's text where that is simple is
// quicker than writing YAML, and keeps the diff small.

import type { FrameFacts, FrameObject } from '../../machine/frame';
import type { Header, YamlRecord } from '../header';
import type { TextFunction } from '../origin';
import { removePoints, writePoint } from './frame-points';

const FACT_KEYS: [keyof FrameFacts, string][] = [
  ['stackSize', 'stackSize'],
  ['maxCallFrameSize', 'maxCallFrameSize'],
  ['adjustsStack', 'adjustsStack'],
  ['hasCalls', 'hasCalls'],
  ['isLaidOut', 'isCalleeSavedInfoValid'],
];

/** The start of an entry of `stack` as llc writes it, up to its offset. */
const PRINTED_OFFSET = /^( *- \{ id: (\d+), name: (?:'[^']*'|[\w.$-]+),\s+type: [\w-]+,\s+offset: )-?\d+/gm;

export function storeParts(fn: TextFunction): void {
  const { origin } = fn;
  const { header } = origin;
  const { properties, savePoints, restorePoints, frame, objects, constants, jumpTables, targetInfo } =
    fn.edits;
  if (properties?.hasNoPhis === false) header.setText('noPhis', ' false\n');
  if (savePoints) storePoint(header, 'savePoint', savePoints);
  if (restorePoints) storePoint(header, 'restorePoint', restorePoints);
  for (const [fact, key] of frame ? FACT_KEYS : [])
    if (frame?.[fact] !== origin.get('frame')[fact]) header.setEntry('frameInfo', key, String(frame?.[fact]));
  if (objects)
    for (const key of ['fixedStack', 'stack']) storeObjects(header, key, origin.get('objects'), objects);
  for (const { id, value, alignment } of constants?.slice(origin.get('constants').length) ?? [])
    header.addRecords('constants', [{ id: String(id), value, alignment: String(alignment) }]);
  if (jumpTables) storeJumpTables(header, jumpTables);
  for (const [key, value] of Object.entries(targetInfo ?? {}))
    if (value !== origin.get('targetInfo')[key]) header.setEntry('machineFunctionInfo', key, String(value));
  storeRegisterClasses(fn);
}

function storePoint(header: Header, key: string, [number]: readonly number[]): void {
  if (number === undefined) removePoints(header, key);
  else writePoint(header, key, `%bb.${number}`);
}

/** Objects keep their places in the list, and new ones follow them. */
function storeObjects(header: Header, key: string, ...lists: (readonly FrameObject[])[]): void {
  const [before, after] = lists.map((list) =>
    list.filter(({ isFixed }) => isFixed === (key === 'fixedStack')),
  );
  const changes = before.map((old, index) => changedFields(old, after[index]));
  const offsets = new Map(after.map(({ id, offset }) => [String(id), offset]));
  let printed = 0;
  const edited = header.text(key).replace(PRINTED_OFFSET, (_, start, id) => {
    printed++;
    return start + offsets.get(id);
  });
  const changed = new Set(changes.flatMap(Object.keys));
  if (printed === before.length) changed.delete('offset');
  if (changed.size === 0) header.setText(key, edited);
  else
    header.setRecords(
      key,
      header.records(key).map((record, index) => ({ ...record, ...changes[index] })),
    );
  const added = after.slice(before.length).map((object) => changedFields(undefined, object));
  if (added.length > 0) header.addRecords(key, added);
}

function changedFields(old: FrameObject | undefined, object: FrameObject): YamlRecord {
  const fields: YamlRecord = {};
  const compare = (key: string, field: keyof FrameObject) => {
    if (object[field] !== old?.[field]) fields[key] = String(object[field]);
  };
  for (const field of ['id', 'type', 'offset', 'size', 'alignment'] as const) compare(field, field);
  compare('callee-saved-register', 'savedRegister');
  compare('callee-saved-restored', 'isRestored');
  compare('debug-info-expression', 'debugExpression');
  return fields;
}

function storeJumpTables(header: Header, tables: ReadonlyMap<number, readonly number[]>): void {
  const lines = [`  kind:            ${header.record('jumpTable').kind}`, '  entries:'];
  for (const [id, numbers] of tables) {
    lines.push(
      `    - id:              ${id}`,
      `      blocks:          [ ${numbers.map((number) => `'%bb.${number}'`).join(', ')} ]`,
    );
  }
  header.setText('jumpTable', `\n${lines.map((line) => `${header.indent}${line}\n`).join('')}`);
}

function storeRegisterClasses({ origin: { header }, virtualRegisters }: TextFunction): void {
  const reclassified = virtualRegisters.filter((reg) => reg.isReclassified);
  if (reclassified.length === 0 || !header.has('registers')) return;
  const classes = new Map(reclassified.map((reg) => [reg.name, reg.regClass]));
  // Editing the text keeps the diff to the entries that changed.
  const entries = /\{[^{}]*\}|- +\w[^{}\n]*(?:\n +\w[^{}\n]*)*/g;
  const text = header.text('registers').replace(entries, (entry) => {
    const regClass = classes.get(Number(/\bid:\s*(\d+)/.exec(entry)?.[1]));
    return regClass ? entry.replace(/(?<=\bclass:\s*)[\w'"]+/, regClass.name) : entry;
  });
  header.setText('registers', text);
}
