import type { FramePlan, Instr, MachineFunction, YamlRecord } from 'mirpipe';
import type { FrameContext, StackItem } from './definition';

const roundUp = (value: number, multiple: number) => Math.ceil(value / multiple) * multiple;
const sizeOf = (object: YamlRecord) => Number(object.size ?? 0);
const alignmentOf = (object: YamlRecord) => Number(object.alignment ?? 1) || 1;

/** The register that a pass has asked to have saved in this object, if any. */
export const savedIn = (object: YamlRecord) => String(object['callee-saved-register'] ?? '').slice(1);

export function estimateSize(objects: readonly YamlRecord[]): number {
  return objects.reduce((size, object) => roundUp(size + sizeOf(object), alignmentOf(object)), 0);
}

export interface Layout {
  /** By the object's number. */
  readonly offsets: Map<number, number>;
  readonly size: number;
}

/** Places the function's own objects below the saved registers. */
export function layOut(
  fn: MachineFunction,
  plan: FramePlan,
  references: readonly Instr[],
  context: FrameContext,
): Layout {
  const objects = fn.header.records('stack').filter((object) => !savedIn(object));
  // The block's order also keeps buffers next to the stack guard, which in turn stays next to the return address.
  const hasGuard = /stackProtector:\s*['"]?%/.test(fn.header.text('frameInfo'));
  const block = new Set(
    plan.mayShareBases || hasGuard ? objects.filter((object) => object['local-offset'] !== undefined) : [],
  );
  const counts = context.isTapped('order') ? countReferences(references) : undefined;
  const toItem = (members: YamlRecord[], size: number): StackItem => ({
    ids: members.map((object) => Number(object.id)),
    size,
    alignment: members.reduce((most, object) => Math.max(most, alignmentOf(object)), 1),
    isSpillSlot: members[0].type === 'spill-slot',
    references: members.reduce((sum, object) => sum + (counts?.get(Number(object.id)) ?? 0), 0),
  });
  const within = new Map([...block].map((object) => [Number(object.id), Number(object['local-offset'])]));
  const blockSize = [...within.values()].reduce((most, offset) => Math.max(most, -offset), 0);
  const blockItem = block.size > 0 ? toItem([...block], blockSize) : undefined;
  const singles = objects
    .filter((object) => !block.has(object))
    .map((object) => toItem([object], sizeOf(object)));

  const pinned = blockItem && hasGuard ? [blockItem] : [];
  const movable = blockItem && !hasGuard ? [blockItem, ...singles] : singles;
  const chosen = movable.length > 1 ? context.decide('order', movable, {}) : movable;

  const offsets = new Map<number, number>();
  let depth = plan.savedSize;
  let alignment = Math.max(plan.alignment, fn.frame.number('maxAlignment'));
  // An item that the answer drops still needs a place.
  for (const item of new Set([...pinned, ...chosen, ...movable])) {
    alignment = Math.max(alignment, item.alignment);
    if (item === blockItem) {
      const top = roundUp(depth, item.alignment);
      for (const [id, offset] of within) offsets.set(id, offset - top);
      depth = top + item.size;
    } else {
      depth = roundUp(depth + item.size, item.alignment);
      offsets.set(item.ids[0], -depth);
    }
  }
  return { offsets, size: roundUp(depth + (plan.outgoingSize ?? 0), alignment) };
}

function countReferences(references: readonly Instr[]): Map<number, number> {
  const counts = new Map<number, number>();
  for (const { operands } of references)
    for (const operand of operands)
      if (operand.kind === 'stack-object') counts.set(operand.value, (counts.get(operand.value) ?? 0) + 1);
  return counts;
}
