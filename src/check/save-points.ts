// Shrink-wrapping changes no instruction, only where the prologue and epilogue will go.

import type { Block } from '../machine/block';
import type { MachineFunction } from '../machine/function';
import type { Instr } from '../machine/instr';
import type { RegisterOperand } from '../machine/operand';
import type { PhysicalRegister } from '../machine/target/registers';
import type { Memory } from './memory';
import { isFrameKind } from './names';
import { membersOf } from './roles';
import type { Pair, Verdict } from './verdict';

/** In the order that a run passes through them. */
export enum Frame {
  notYet,
  present,
  gone,
}

interface Visit {
  readonly block: Block;
  /** On entry to the block. */
  readonly frame: Frame;
  readonly previous: Visit | undefined;
}

interface Fault {
  readonly reason: string;
  readonly at: Instr | Block;
  readonly visit: Visit;
  readonly isCertain: boolean;
}

/** Undefined if whatever needs the frame runs between the save and restore points, or did not before either. */
export function checkSavePoints(
  { before, after }: Pair<MachineFunction>,
  memory: Pair<Memory>,
): Verdict | undefined {
  const fault = findFault(after, memory.after);
  if (!fault) return undefined;
  const earlier = findFault(before, memory.before);
  if (earlier && `${earlier.at}` === `${fault.at}`) return undefined;
  if (!fault.isCertain || earlier?.isCertain)
    return { verdict: 'unchecked', reason: `'${fault.at}': ${fault.reason}` };
  const path = [];
  for (let visit: Visit | undefined = fault.visit; visit; visit = visit.previous) path.push(visit.block);
  const [save = before.entry] = before.frame.savePoints;
  return {
    verdict: 'differs',
    reason: fault.reason,
    before: { at: save, path: [] },
    after: { at: fault.at, path: path.reverse() },
  };
}

function findFault(fn: MachineFunction, memory: Memory): Fault | undefined {
  const { savePoints, restorePoints, isLaidOut } = fn.frame;
  if (savePoints.length === 0 || isLaidOut) return undefined;
  const clobbers = fn.target.checking.frameClobbers(fn);
  const whyFixed = clobbers.whyFixed ?? whyEveryPathNeedsFrame(fn);
  const needsFrame = frameNeeds(fn);
  const hasLocals = fn.frame.objects.some(({ isFixed, type }) => !isFixed && type !== 'spill-slot');
  const visits: Visit[] = [{ block: fn.entry, frame: Frame.notYet, previous: undefined }];
  const seen = new Set([fn.entry.id * 3]);
  let doubt: Fault | undefined;
  for (const visit of visits) {
    const { block } = visit;
    let { frame } = visit;
    const fault = (reason: string, at: Instr | Block, isCertain = true) => ({ reason, at, visit, isCertain });
    if (savePoints.includes(block)) {
      if (frame === Frame.present) return fault('the prologue runs twice', block);
      frame = Frame.present;
      const [lost, risked] = [clobbers.surely, clobbers.perhaps].map((names) =>
        firstRead(block, block.first, names),
      );
      if (lost) return fault(`the prologue overwrites ${lost.reg}, which it reads`, lost.instr);
      if (risked)
        doubt ??= fault(`the prologue may overwrite ${risked.reg}, which it reads`, risked.instr, false);
    }
    const isMoved =
      savePoints.includes(block) !== (block === fn.entry) ||
      (restorePoints.includes(block) && !block.isReturn);
    if (whyFixed && isMoved) doubt ??= fault(`the frame code has moved, though ${whyFixed}`, block, false);
    const restores = restorePoints.includes(block);
    if (restores && frame !== Frame.present) return fault('the epilogue runs without the prologue', block);
    const risked = restores && firstRead(block, block.terminators[0], clobbers.byEpilogue);
    if (risked)
      doubt ??= fault(`the epilogue may overwrite ${risked.reg}, which it reads`, risked.instr, false);
    for (const instr of block.instrs) {
      if (restores && instr.isTerminator) frame = Frame.gone;
      if (frame === Frame.present && instr.isReturn) return fault('it returns without the epilogue', instr);
      if (frame === Frame.present || instr.isDebug) continue;
      if (membersOf(instr).some(needsFrame))
        return fault('it needs the frame, outside the save and restore points', instr);
      if (frame === Frame.gone && hasLocals && !instr.isReturn && memory.mayReachFrame(instr))
        doubt ??= fault('it may reach the frame through a pointer, after the epilogue', instr, false);
    }
    if (restores) frame = Frame.gone;
    for (const successor of block.successors) {
      if (seen.size < seen.add(successor.id * 3 + frame).size)
        visits.push({ block: successor, frame, previous: visit });
    }
  }
  return doubt;
}

/** Prologues that do more than make a frame. */
function whyEveryPathNeedsFrame({ ir, properties, blocks }: MachineFunction): string | undefined {
  if (ir?.has('interrupt') || /\bx86_intrcc\b/.test(ir?.prefix ?? '')) return 'it is an interrupt handler';
  if (ir?.has('split-stack') || /\bcc ?11\b/.test(ir?.prefix ?? ''))
    return "its entry checks the stack's size";
  if (properties.callsEhReturn || properties.hasFunclets) return 'it takes part in unwinding';
  const movesArguments = ({ isCall, isReturn, operands }: Instr) =>
    isCall && isReturn && Boolean(operands.findLast((operand) => operand.kind === 'immediate')?.value);
  if (/tailcc\b/.test(ir?.prefix ?? '') || blocks.some(({ terminators }) => terminators.some(movesArguments)))
    return 'its tail calls resize the arguments';
  return undefined;
}

/** A use that gets what one of the named registers holds at this point. */
function firstRead(
  block: Block,
  start: Instr | undefined,
  names: readonly string[] = [],
): RegisterOperand | undefined {
  const registers = names.flatMap((name) => block.fn.target.tables.findRegister(name) ?? []);
  for (const [reg, unit] of registers.flatMap((each) => each.units.map((one) => [each, one] as const))) {
    const points: [Block, Instr | undefined][] = [[block, start]];
    const seen = new Set<Block>();
    for (let [{ successors }, instr] of points) {
      for (; instr; instr = instr.next) {
        if (instr.isDebug) continue;
        const operands = membersOf(instr).flatMap((member) => member.operands);
        const named = operands.filter((operand) => operand.kind === 'register');
        const touching = named.filter((each) => !each.reg.isVirtual && each.reg.units.includes(unit));
        const use = touching.find((each) => each.isUse && !each.isUndef);
        if (use) return use;
        if (
          touching.some(({ isDef }) => isDef) ||
          operands.some((each) => each.kind === 'register-mask' && each.value.clobbers(reg))
        )
          break;
      }
      for (const successor of instr ? [] : successors)
        if (seen.size < seen.add(successor).size) points.push([successor, successor.first]);
    }
  }
  return undefined;
}

function frameNeeds(fn: MachineFunction): (instr: Instr) => boolean {
  const defs = fn.blocks.flatMap((block) => block.instrs.flatMap(membersOf).flatMap((instr) => instr.defs));
  const written = [...new Set(defs.map(({ reg }) => reg))].filter(
    (reg): reg is PhysicalRegister => !reg.isVirtual,
  );
  const { registers, tables } = fn.target;
  // The prologue and epilogue change these.
  const managed = [
    ...registers.calleeSaved(fn).filter((reg) => written.some((other) => other.overlaps(reg))),
    tables.registerAt(tables.mode.stackPointer),
  ];
  const isManaged = ({ reg, isUse, isUndef }: RegisterOperand) =>
    !reg.isVirtual && !(isUse && isUndef) && managed.some((other) => other.overlaps(reg));
  return (instr) =>
    instr.operands.some(({ kind }) => isFrameKind(kind)) ||
    (!instr.isReturn && (instr.isCall || instr.registerOperands.some(isManaged)));
}
