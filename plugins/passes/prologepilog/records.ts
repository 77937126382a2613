import type { FramePlan, MachineFunction, PhysicalRegister } from 'mirpipe';
import { type Layout, savedIn } from './layout';

/** The start of an entry of `stack` as llc writes it, up to its offset. */
const PRINTED_OFFSET = /^( *- \{ id: (\d+), name: (?:'[^']*'|[\w.$-]+),\s+type: [\w-]+,\s+offset: )-?\d+/gm;

/** Writes each object's place into the header, and adds an object for each saved register. */
export function recordObjects(
  { header }: MachineFunction,
  { saves }: FramePlan,
  { offsets }: Layout,
  unrestored: readonly PhysicalRegister[],
): void {
  const objects = header.records('stack');
  const requested = new Set(objects.map(savedIn).filter(Boolean));
  const restoration = (name: string) => ({
    'callee-saved-restored': String(!unrestored.some((reg) => reg.name === name)),
  });

  // Editing llc's text is far quicker than writing YAML, and keeps the diff small.
  let edits = 0;
  const edited = header.text('stack').replace(PRINTED_OFFSET, (_, start, id) => {
    edits++;
    return start + offsets.get(Number(id));
  });
  if (edits === objects.length && requested.size === 0) header.setText('stack', edited);
  else {
    const placed = objects.map((object) => ({
      ...object,
      offset: String(offsets.get(Number(object.id))),
      ...(savedIn(object) && restoration(savedIn(object))),
    }));
    header.setRecords('stack', placed);
  }

  const firstId = objects.reduce((next, object) => Math.max(next, Number(object.id) + 1), 0);
  const slots = saves
    .filter(({ reg }) => !requested.has(reg.name))
    .map(({ reg, offset, size }, index) => ({
      id: String(firstId + index),
      type: 'spill-slot',
      offset: String(offset),
      size: String(size),
      alignment: String(size),
      'callee-saved-register': `$${reg.name}`,
      ...restoration(reg.name),
    }));
  if (slots.length > 0) header.addRecords('stack', slots);
}
