// The live ranges of a block's registers, found from the bottom up. Time runs down the block: the
// instruction at time T reads at T and writes at T + 1, but an early clobber writes at T - 1.

import {
  allocated,
  type Block,
  debugOperands,
  type Instr,
  LiveUnits,
  type MachineFunction,
  type PhysicalRegister,
  type RegisterOperand,
  Trait,
} from 'mirpipe';
import type { Edge } from './graph';
import { isOpaque } from './regions';

const STEP = 4;

export interface DebugUse {
  readonly operand: RegisterOperand;
  readonly time: number;
}

/** Operands that must be renamed together: they share a value, overlap while live, or are tied. */
export class Group {
  readonly operands: RegisterOperand[] = [];
  readonly debugUses: DebugUse[] = [];
  /** How many of its units are live at the point reached. With none, the whole group is known. */
  liveUnits = 0;
  isPinned = false;
  /** A dependence that renaming the group would remove. */
  edge: Edge | undefined = undefined;
  mergedInto: Group | undefined = undefined;

  /** `end` is the time of its last read or write. */
  constructor(public end: number) {}
}

export class LiveRanges {
  /** Of the instruction reached. */
  time = 0;
  /** The time of the nearest instruction below that may do anything to any register. */
  private opaqueAt = Infinity;
  /** By unit: its group while it is live; when it is next written; the debug uses until then. */
  private readonly groups: (Group | undefined)[];
  private readonly writtenAt: number[];
  private readonly watchers = new Map<number, DebugUse[]>();
  private readonly pristine: LiveUnits;
  private readonly restored: number[];

  constructor(private readonly fn: MachineFunction) {
    const { unitCount } = fn.target.tables;
    this.groups = new Array(unitCount).fill(undefined);
    this.writtenAt = new Array(unitCount).fill(Infinity);
    this.pristine = new LiveUnits(fn).addPristines();
    this.restored = new LiveUnits(fn).addRestored().units.toArray();
  }

  startAtEndOf(block: Block): void {
    this.time = 0;
    this.opaqueAt = Infinity;
    this.groups.fill(undefined);
    this.writtenAt.fill(Infinity);
    this.watchers.clear();
    this.pinLive(new LiveUnits(this.fn).addLiveOuts(block).units.toArray());
    if (block.successors.length === 0) this.pinLive(this.restored);
  }

  /** Steps above `instr`. Between its writes and its reads, `onComplete` gets each group that starts there. */
  stepOver(instr: Instr, edges: readonly Edge[], onComplete: (group: Group) => void): void {
    if (instr.isDebug) {
      this.watch(instr);
      return;
    }
    this.time -= STEP;
    if (isOpaque(instr)) {
      this.stepOverOpaque(instr);
      return;
    }
    // A return or tail call hands the restored registers on without naming them.
    if (instr.isTerminator && !instr.operands.some(({ kind }) => kind === 'block'))
      this.pinLive(this.restored);

    const { operands } = instr;
    const started: Group[] = [];
    const overwritten: RegisterOperand[] = [];
    for (let index = 0; index < operands.length; index++) {
      const def = operands[index];
      if (def.kind !== 'register' || def.isUse || allocated(def).isNone) continue;
      const group = this.join(def, index, this.time + 1);
      const reg = allocated(def);
      if (this.watchers.size > 0) for (const use of this.takeWatchers(reg)) group.debugUses.push(use);
      this.noteWrite(reg, def.isEarlyClobber);
      if (passesThrough(def, index)) continue;
      group.edge ??= falseDependenceOn(reg, edges);
      overwritten.push(def);
      started.push(group);
    }
    for (const def of overwritten) this.end(allocated(def));
    for (let at = 0; at < started.length; at++) {
      const group = rootOf(started[at]);
      started[at] = group;
      if (group.liveUnits === 0 && started.indexOf(group) === at) onComplete(group);
    }
    for (let index = 0; index < operands.length; index++) {
      const use = operands[index];
      if (use.kind !== 'register' || use.isDef || allocated(use).isNone) continue;
      if (!use.isUndef || use.tiedOperand) this.join(use, index, this.time);
    }
  }

  /** Whether the group's value lives across an instruction that may clobber any register. */
  crossesOpaque(group: Group): boolean {
    return group.end > this.opaqueAt;
  }

  /** Whether nothing needs or writes `reg` from the instruction reached until `time`. */
  isFreeUntil(reg: PhysicalRegister, time: number): boolean {
    if (time > this.opaqueAt) return false;
    for (const unit of reg.units) if (this.groups[unit] || this.writtenAt[unit] <= time) return false;
    return !this.pristine.overlaps(reg);
  }

  /** Records that the instruction reached writes a register. */
  noteWrite({ units }: PhysicalRegister, isEarly: boolean): void {
    const { writtenAt } = this;
    const time = this.time + (isEarly ? -1 : 1);
    for (let index = 0; index < units.length; index++)
      writtenAt[units[index]] = Math.min(writtenAt[units[index]], time);
  }

  /** The debug uses below that see what `reg` holds here. They are forgotten. */
  takeWatchers(reg: PhysicalRegister): DebugUse[] {
    return reg.units.flatMap((unit) => {
      const uses = this.watchers.get(unit) ?? [];
      this.watchers.delete(unit);
      return uses;
    });
  }

  private watch(instr: Instr): void {
    for (const operand of debugOperands(instr)) {
      const use = { operand, time: this.time - STEP / 2 };
      for (const unit of allocated(operand).units) {
        const uses = this.watchers.get(unit);
        if (uses) uses.push(use);
        else this.watchers.set(unit, [use]);
      }
    }
  }

  private stepOverOpaque(instr: Instr): void {
    this.opaqueAt = this.time;
    for (const def of instr.defs) this.takeWatchers(allocated(def));
    if (instr.bundled.length === 0 && !this.fn.target.instrs.isPredicated(instr))
      for (const def of instr.defs) this.end(allocated(def));
    if (instr.isTerminator) this.pinLive(this.restored);
    for (const member of [instr, ...instr.bundled])
      for (const use of member.uses) this.pinLive(allocated(use).units);
  }

  private pinLive(units: readonly number[]): void {
    const group = new Group(this.time);
    group.isPinned = true;
    this.occupy(group, units);
  }

  /** Puts the operand in one group with whatever is live in its units, and makes them all live. */
  private join(operand: RegisterOperand, index: number, time: number): Group {
    const { units } = allocated(operand);
    const group = this.occupy(this.groups[units[0]] ?? new Group(time), units);
    group.end = Math.max(group.end, time);
    group.isPinned ||= isPinned(operand, index);
    if (!group.isPinned) group.operands.push(operand);
    return group;
  }

  private occupy(start: Group, units: readonly number[]): Group {
    let group = rootOf(start);
    for (let index = 0; index < units.length; index++) {
      const unit = units[index];
      const other = this.groups[unit];
      if (other) group = merge(group, rootOf(other));
      else group.liveUnits++;
      this.groups[unit] = group;
    }
    return group;
  }

  private end(reg: PhysicalRegister): void {
    for (const unit of reg.units) {
      const group = this.groups[unit];
      if (group) rootOf(group).liveUnits--;
      this.groups[unit] = undefined;
    }
  }
}

function falseDependenceOn(reg: PhysicalRegister, edges: readonly Edge[]): Edge | undefined {
  return edges.find((edge) => edge.reg === reg && (edge.kind === 'anti' || edge.kind === 'output'));
}

function rootOf(group: Group): Group {
  let root = group;
  while (root.mergedInto) root = root.mergedInto;
  if (root !== group) group.mergedInto = root;
  return root;
}

function merge(first: Group, second: Group): Group {
  if (first === second) return first;
  const [large, small] = first.operands.length > second.operands.length ? [first, second] : [second, first];
  for (const operand of small.operands) large.operands.push(operand);
  for (const use of small.debugUses) large.debugUses.push(use);
  large.liveUnits += small.liveUnits;
  large.end = Math.max(large.end, small.end);
  large.isPinned ||= small.isPinned;
  large.edge ??= small.edge;
  small.mergedInto = large;
  return large;
}

/** Whether an implicit operand only tells liveness about a wider or narrower view of an explicit one. */
function isAnnotation(operand: RegisterOperand): boolean {
  const { opcode, operands } = operand.instr;
  const overlaps = (other: PhysicalRegister) => other.overlaps(allocated(operand));
  return (
    !opcode.implicitDefs.some(overlaps) &&
    !opcode.implicitUses.some(overlaps) &&
    operands.some((other) => other.kind === 'register' && !other.isImplicit && overlaps(allocated(other)))
  );
}

/** Whether what the register held before may matter after this write, or its place is shared with a use. */
function passesThrough(def: RegisterOperand, index: number): boolean {
  const { instr } = def;
  const { opcode, operands } = instr;
  const reg = allocated(def);
  if (instr.fn.target.instrs.isPredicated(instr) || opcode.name === 'KILL') return true;
  // An implicit definition of a pair may stand on an instruction that writes only one half.
  if (def.isImplicit && !opcode.implicitDefs.includes(reg)) return true;
  for (let at = 0; at < operands.length; at++) {
    const use = operands[at];
    if (use.kind !== 'register' || use.isDef) continue;
    if (use.isImplicit ? reg.overlaps(allocated(use)) : opcode.operands[at]?.tiedTo === index) return true;
  }
  return false;
}

function isPinned(operand: RegisterOperand, index: number): boolean {
  const { instr } = operand;
  if (instr.has(Trait.return | (operand.isDef ? Trait.fixedResults : Trait.fixedSources))) return true;
  if (operand.isImplicit) return instr.isTerminator || !isAnnotation(operand);
  return !instr.opcode.operands[index]?.regClass || instr.fn.target.copies.isFixed(operand);
}
