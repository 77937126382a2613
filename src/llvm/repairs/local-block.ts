// On most targets llc gathers a function's allocas into one block, and may then reach several of them
// from one base register. MIR keeps each object's place in the block, but not the fact that the block
// is in use, so a restarted `prologepilog` lays the objects out anew and the base register's offsets go
// wrong. The repair leaves it no choice. It allocates the stack guard first, then the objects in
// order, and fills no gaps in a frame that has a guard: so an empty object, as aligned as the block,
// poses as the guard, and the others follow in the block's order.

import type { YamlRecord } from '../../mir/header';
import type { TextFunction } from '../../mir/origin';
import { AARCH64, RISCV } from '../../session/hazards/targets';

/** In smaller blocks every offset fits its instruction, so llc makes no base register. */
const SMALLEST_AT_RISK: [RegExp, number][] = [
  [AARCH64, 96],
  [RISCV, 1024],
];

const GUARD = /(?<=stackProtector: +)'[^'\n]*'/;

export function pinLocalBlock({ origin: { header }, frame, target }: TextFunction): void {
  const smallest = SMALLEST_AT_RISK.find(([triples]) => triples.test(target.subtarget.triple))?.[1] ?? 1;
  if (frame.facts.localFrameSize < smallest) return;
  const objects = header.records('stack');
  const placeOf = (object: YamlRecord) => Number(object['local-offset']);
  const block = objects.filter((object) => object['local-offset'] !== undefined && object.size !== undefined);
  if (block.length < 2) return;
  block.sort((first, second) => Math.abs(placeOf(first)) - Math.abs(placeOf(second)));

  const growsDown = placeOf(block[0]) < 0;
  const pinned = block.map((object, index) => {
    // The object takes in any gap that a deleted neighbour left.
    const neighbour = block[growsDown ? index - 1 : index + 1];
    if (!neighbour && !growsDown) return object;
    const room = (neighbour ? placeOf(neighbour) : 0) - placeOf(object);
    const padding = Number((growsDown ? object : neighbour).alignment);
    return room - Number(object.size) < padding ? object : { ...object, size: String(room) };
  });
  const id = String(objects.reduce((last, object) => Math.max(last, Number(object.id)), 0) + 1);
  const alignment = String(block.reduce((most, object) => Math.max(most, Number(object.alignment)), 1));
  const members = new Set(block);
  const others = objects.filter((object) => !members.has(object));
  header.setRecords('stack', [...pinned, ...others, { id, size: '0', alignment }]);
  header.setText('frameInfo', header.text('frameInfo').replace(GUARD, `'%stack.${id}'`));
}

/** llc prints the empty object as one of variable size, and would believe that when it reads it back. */
export function unpinLocalBlock({ origin: { header } }: TextFunction): void {
  const id = /%stack\.(\d+)/.exec(GUARD.exec(header.text('frameInfo'))?.[0] ?? '')?.[1];
  const guard = id === undefined ? undefined : header.entry('stack', Number(id));
  if (guard?.type !== 'variable-sized') return;
  header.setRecords(
    'stack',
    header.records('stack').filter((object) => object !== guard),
  );
  header.setText('frameInfo', header.text('frameInfo').replace(GUARD, "''"));
}
