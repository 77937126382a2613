import type { FrameObject, FramePlan, Instr, MachineFunction, PhysicalRegister } from 'mirpipe';
import type { FrameContext, StackItem } from './definition';

const roundUp = (value: number, multiple: number) => Math.ceil(value / multiple) * multiple;

export function estimateSize({ frame }: MachineFunction): number {
  const own = frame.objects.filter(({ isFixed }) => !isFixed);
  return own.reduce((total, { size, alignment }) => roundUp(total + size, alignment), 0);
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
  const objects = fn.frame.objects.filter(({ isFixed, savedRegister }) => !isFixed && !savedRegister);
  // The block's order also keeps buffers next to the stack guard, which in turn stays next to the return address.
  const hasGuard = fn.frame.facts.hasStackProtector;
  const block = new Set(
    plan.mayShareBases || hasGuard ? objects.filter((object) => object.localOffset !== undefined) : [],
  );
  const counts = context.isTapped('order') ? countReferences(references) : undefined;
  const toItem = (members: FrameObject[], size: number): StackItem => ({
    ids: members.map((object) => object.id),
    size,
    alignment: members.reduce((most, object) => Math.max(most, object.alignment), 1),
    isSpillSlot: members[0].type === 'spill-slot',
    references: members.reduce((sum, object) => sum + (counts?.get(object.id) ?? 0), 0),
  });
  const within = new Map([...block].map((object) => [object.id, object.localOffset ?? 0]));
  const blockSize = [...within.values()].reduce((most, offset) => Math.max(most, -offset), 0);
  const blockItem = block.size > 0 ? toItem([...block], blockSize) : undefined;
  const singles = objects
    .filter((object) => !block.has(object))
    .map((object) => toItem([object], object.size));

  const pinned = blockItem && hasGuard ? [blockItem] : [];
  const movable = blockItem && !hasGuard ? [blockItem, ...singles] : singles;
  const chosen = movable.length > 1 ? context.decide('order', movable, {}) : movable;

  const offsets = new Map<number, number>();
  let depth = plan.savedSize;
  let alignment = Math.max(plan.alignment, fn.frame.facts.maxAlignment);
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

/** Gives each object its place, and adds one for each saved register that has none. */
export function recordLayout(
  { frame }: MachineFunction,
  { saves }: FramePlan,
  { offsets }: Layout,
  unrestored: readonly PhysicalRegister[],
): void {
  for (const { reg, offset, size } of saves) {
    if (frame.objects.some(({ isFixed, savedRegister }) => !isFixed && savedRegister === reg)) continue;
    offsets.set(
      frame.addObject({ type: 'spill-slot', size, alignment: size, 'callee-saved-register': `${reg}` }),
      offset,
    );
  }
  frame.updateObjects(({ id, isFixed, savedRegister: reg }) =>
    isFixed ? undefined : { offset: offsets.get(id), ...(reg && { isRestored: !unrestored.includes(reg) }) },
  );
}

function countReferences(references: readonly Instr[]): Map<number, number> {
  const counts = new Map<number, number>();
  for (const { operands } of references)
    for (const operand of operands)
      if (operand.kind === 'stack-object') counts.set(operand.value, (counts.get(operand.value) ?? 0) + 1);
  return counts;
}
