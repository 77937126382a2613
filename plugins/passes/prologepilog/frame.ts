import {
  type Block,
  type FrameBlocks,
  type FrameBuilder,
  type FramePlan,
  frameBlocks,
  type MachineFunction,
  type PhysicalRegister,
  physicalRegisters,
} from 'mirpipe';
import { isDebugValue, isStackObject } from 'mirpipe/codegen';
import { rebaseDebugValue } from './debug-values';
import type { FrameContext } from './definition';
import { estimateSize, type Layout, layOut, recordLayout } from './layout';
import { Scavenger } from './scavenger';
import { type Survey, survey } from './survey';

/** Each asks llc's pass for work that this one does not do. */
const UNSUPPORTED_ATTRIBUTES = [
  'naked',
  'split-stack',
  'probe-stack',
  'zero-call-used-regs',
  'warn-stack-size',
];

export function obstacleTo(fn: MachineFunction): string | undefined {
  const { properties, frame, ir } = fn;
  const attribute = UNSUPPORTED_ATTRIBUTES.find((name) => ir?.has(name));
  if (attribute) return `it has the attribute '${attribute}'`;
  if (properties.callsEhReturn || properties.hasFunclets) return 'it unwinds in a way of its own';
  if (frame.savePoints.length > 1 || frame.restorePoints.length > 1)
    return 'it has several save or restore points';
  if (frame.objects.some((object) => !object.isOnMainStack)) return 'it has objects on another stack';
  return fn.target.frameLowering.obstacle(fn, fn.get(survey).references);
}

export function buildFrame(fn: MachineFunction, context: FrameContext): void {
  const found = fn.get(survey);
  const { callFrameSize, hasCallFrames } = found;
  const blocks = chooseBlocks(fn, context);
  const plan = fn.target.frameLowering.plan(fn, {
    blocks,
    clobbered: clobberedRegisters(fn, found, blocks),
    objectsSize: estimateSize(fn),
    callFrameSize,
    pushesExtra: (verdict, extra) => context.decide('push-extra', verdict, extra),
  });
  const layout = layOut(fn, plan, found.references, context);
  for (const { id, isFixed, savedRegister } of fn.frame.objects) {
    if (isFixed || !savedRegister) continue;
    const save = plan.saves.find(({ reg }) => reg === savedRegister);
    if (!save) throw fn.error(`'${savedRegister}' is not a callee-saved register`);
    layout.offsets.set(id, save.offset);
  }

  const builder = plan.build(layout.size);
  const frameless = framelessBlocks(fn, blocks);
  rewriteBody(fn, found, plan, layout, builder, frameless);
  for (const block of blocks.restores) builder.addEpilogue(block);
  for (const block of blocks.saves) builder.addPrologue(block);
  keepCallersValues(fn, plan, [...frameless, ...blocks.saves]);

  recordLayout(fn, plan, layout, builder.finish());
  fn.frame.update({
    stackSize: layout.size,
    maxCallFrameSize: callFrameSize,
    ...(hasCallFrames && { adjustsStack: true }),
    isLaidOut: true,
  });
  context.count('NumFuncSeen');
  context.count('NumBytesStackSpace', layout.size);
}

/** Shrink-wrapping's blocks if they will do, and otherwise the entry and the returns. */
function chooseBlocks(fn: MachineFunction, context: FrameContext): FrameBlocks {
  const wrapped = fn.get(frameBlocks);
  if (fn.frame.savePoints.length === 0) return wrapped;
  fn.frame.clearPoints();
  const [[save], [restore]] = [wrapped.saves, wrapped.restores];
  if (fn.target.frameLowering.canUse(fn, wrapped)) {
    const message = 'the frame is built on entry, since the points were vetoed';
    const explain = () => ({ refused: 'PointsDropped', message, from: save });
    if (context.decide('points', true, { save, restore }, explain)) return wrapped;
  } else {
    const message = 'the frame is built on entry, since the target cannot use the points';
    context.remark?.({ kind: 'refused', name: 'PointsDropped', message, from: save });
  }
  context.count('NumPointsDropped');
  return fn.get(frameBlocks);
}

function clobberedRegisters(
  fn: MachineFunction,
  { written }: Survey,
  blocks: FrameBlocks,
): PhysicalRegister[] {
  const { ir } = fn;
  const isCallerGone =
    blocks.restores.length === 0 && ir?.has('noreturn') && ir.has('nounwind') && !ir.has('uwtable');
  const requested = new Set(fn.frame.objects.map((object) => object.savedRegister));
  const savesAll = fn.properties.callsUnwindInit;
  return fn.target.registers
    .calleeSaved(fn)
    .filter((reg) => requested.has(reg) || (!isCallerGone && (savesAll || written.overlaps(reg))));
}

/** The blocks that run before the prologue or after the epilogue. */
function framelessBlocks(fn: MachineFunction, { saves, restores }: FrameBlocks): Set<Block> {
  const frameless = new Set([fn.entry, ...restores.flatMap((block) => block.successors)]);
  for (const block of frameless) {
    if (saves.includes(block)) continue;
    for (const successor of block.successors) frameless.add(successor);
  }
  for (const block of saves) frameless.delete(block);
  return frameless;
}

/** Turns stack objects into addresses, and the pseudo-instructions around calls into code or nothing. */
function rewriteBody(
  fn: MachineFunction,
  { pending }: Survey,
  plan: FramePlan,
  { offsets }: Layout,
  builder: FrameBuilder,
  frameless: ReadonlySet<Block>,
): void {
  for (const block of fn.blocks)
    if (block.attributes.callFrameSize) block.setAttributes({ callFrameSize: 0 });
  const scavenger = new Scavenger(fn);
  for (const instr of pending.toReversed()) {
    const scavenge = (candidates: readonly PhysicalRegister[]) => scavenger.find(instr, candidates);
    const isFramed = !frameless.has(instr.block);
    if (!isFramed && !instr.isDebug)
      throw fn.error('this needs the frame, but lies outside the save and restore points', instr);
    const change = fn.target.frameLowering.callFrameChange(instr);
    if (change !== undefined) {
      if (plan.outgoingSize === undefined) builder.moveStackPointer(instr, change, scavenge);
      instr.erase();
      continue;
    }
    for (let index = 0; index < instr.operands.length; index++) {
      const operand = instr.operands[index];
      if (!isStackObject(operand)) continue;
      const object = fn.frame.object(operand.kind, operand.value);
      if (!object) throw fn.error('this names a stack object that the function does not have', instr);
      const offset = object.isFixed ? object.offset : (offsets.get(object.id) ?? 0);
      const place = { offset, isFixed: object.isFixed || object.savedRegister !== undefined };
      if (!instr.isDebug) builder.rewrite(instr, index, place, scavenge);
      else if (isDebugValue(instr))
        rebaseDebugValue(instr, index, isFramed ? builder.locate(place) : undefined, object.size);
    }
  }
}

/** Until they are saved, and once they are restored, the registers hold values that must survive. */
function keepCallersValues(fn: MachineFunction, { saves }: FramePlan, blocks: readonly Block[]): void {
  if (saves.length === 0) return;
  const registers = fn.get(physicalRegisters);
  const kept = saves.map(({ reg }) => reg).filter((reg) => !registers.isReserved(reg));
  for (const block of blocks) {
    const added = kept.filter((reg) => !block.hasLiveIn(reg)).map((reg) => ({ reg, laneMask: undefined }));
    if (added.length > 0) block.setLiveIns([...block.liveIns, ...added]);
  }
}
