// The live ranges of a block's registers, found from the bottom up. Time runs down the block: the
// instruction at time T reads at T and writes at T + 1, but an early clobber writes at T - 1.

import {
  type Block,
  type Instr,
  LiveUnits,
  type MachineFunction,
  type PhysicalRegister,
  type RegisterOperand,
  type Web,
} from 'mirpipe';
import { debugOperands, LiveWebs, physicalOf } from 'mirpipe/codegen';
import { getOrCreate } from '../../support';
import type { Edge } from './graph';
import { isOpaque } from './regions';

const STEP = 4;

export class LiveRanges {
  /** Of the instruction reached. */
  time = 0;
  /** The time of the nearest instruction below that may do anything to any register. */
  private opaqueAt = Infinity;
  private readonly live: LiveWebs;
  private readonly times = new Map<Instr, number>();
  /** The dependence that renaming a definition would remove. */
  private readonly edges = new Map<RegisterOperand, Edge>();
  /** By unit: when it is next written, and the debug uses until then. */
  private readonly writtenAt: number[];
  private readonly watchers = new Map<number, RegisterOperand[]>();
  private readonly pristine: LiveUnits;
  private readonly restored: number[];

  constructor(private readonly fn: MachineFunction) {
    this.live = new LiveWebs(fn);
    this.writtenAt = new Array(fn.target.tables.unitCount).fill(Infinity);
    this.pristine = new LiveUnits(fn).addPristines();
    this.restored = new LiveUnits(fn).addRestored().units.toArray();
  }

  startAtEndOf(block: Block): void {
    this.time = 0;
    this.opaqueAt = Infinity;
    this.live.clear();
    this.writtenAt.fill(Infinity);
    for (const map of [this.watchers, this.times, this.edges]) map.clear();
    this.pinLive(new LiveUnits(this.fn).addLiveOuts(block).units.toArray());
    if (block.successors.length === 0) this.pinLive(this.restored);
  }

  /** Steps above `instr`. Between its writes and its reads, `onComplete` gets each web that starts there. */
  stepOver(instr: Instr, edges: readonly Edge[], onComplete: (web: Web, edge: Edge) => void): void {
    if (instr.isDebug) {
      this.watch(instr);
      return;
    }
    this.time -= STEP;
    this.times.set(instr, this.time);
    if (isOpaque(instr)) {
      this.stepOverOpaque(instr);
      return;
    }
    // A return or tail call hands the restored registers on without naming them.
    if (instr.isTerminator && !instr.operands.some(({ kind }) => kind === 'block'))
      this.pinLive(this.restored);

    const { operands } = instr;
    const started: Web[] = [];
    const overwritten: RegisterOperand[] = [];
    for (let index = 0; index < operands.length; index++) {
      const def = operands[index];
      if (def.kind !== 'register' || def.isUse || physicalOf(def).isNone) continue;
      const web = this.live.enter(def);
      const reg = physicalOf(def);
      if (this.watchers.size > 0) for (const use of this.takeWatchers(reg)) web.debugOperands.push(use);
      this.noteWrite(reg, def.isEarlyClobber);
      if (passesThrough(def, index)) continue;
      for (let at = edges.length - 1; at >= 0; at--) {
        const { reg: cause, kind } = edges[at];
        if (cause === reg && (kind === 'anti' || kind === 'output')) this.edges.set(def, edges[at]);
      }
      overwritten.push(def);
      started.push(web);
    }
    for (const def of overwritten) this.live.end(physicalOf(def));
    for (let at = 0; at < started.length; at++) {
      const web = started[at].root;
      started[at] = web;
      if (started.indexOf(web) < at || this.live.has(web)) continue;
      const def = web.operands.find((operand) => operand.isDef && this.edges.has(operand));
      if (def) onComplete(web, this.edges.get(def) as Edge);
    }
    for (let index = 0; index < operands.length; index++) {
      const use = operands[index];
      if (use.kind !== 'register' || use.isDef || physicalOf(use).isNone) continue;
      // In `xor r, r`, both undefined operands must go on naming one register.
      if (
        !use.isUndef ||
        instr.uses.some((other) => other.reg === use.reg && other.isUndef && other.tiedOperand)
      )
        this.live.enter(use);
    }
  }

  timeOf({ instr, isDef }: RegisterOperand): number {
    return (this.times.get(instr) as number) + Number(isDef);
  }

  /** Whether an instruction that may clobber any register comes before `time`. */
  crossesOpaque(time: number): boolean {
    return time > this.opaqueAt;
  }

  /** Whether nothing needs or writes `reg` from the instruction reached until `time`. */
  isFreeUntil(reg: PhysicalRegister, time: number): boolean {
    if (this.crossesOpaque(time)) return false;
    for (const unit of reg.units) if (this.writtenAt[unit] <= time || this.live.at(unit)) return false;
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
  takeWatchers(reg: PhysicalRegister): RegisterOperand[] {
    return reg.units.flatMap((unit) => {
      const uses = this.watchers.get(unit) ?? [];
      this.watchers.delete(unit);
      return uses;
    });
  }

  private watch(instr: Instr): void {
    this.times.set(instr, this.time - STEP / 2);
    for (const operand of debugOperands(instr))
      for (const unit of physicalOf(operand).units) getOrCreate(this.watchers, unit, () => []).push(operand);
  }

  private stepOverOpaque(instr: Instr): void {
    this.opaqueAt = this.time;
    for (const def of instr.defs) this.takeWatchers(physicalOf(def));
    if (instr.bundled.length === 0 && !this.fn.target.instrs.isPredicated(instr))
      for (const def of instr.defs) this.live.end(physicalOf(def));
    if (instr.isTerminator) this.pinLive(this.restored);
    for (const member of [instr, ...instr.bundled])
      for (const use of member.uses) this.pinLive(physicalOf(use).units);
  }

  private pinLive(units: readonly number[]): void {
    this.live.occupy(units).isPinned = true;
  }
}

/** Whether what the register held before may matter after this write, or its place is shared with a use. */
function passesThrough(def: RegisterOperand, index: number): boolean {
  const { instr } = def;
  const { opcode, operands } = instr;
  const reg = physicalOf(def);
  if (instr.fn.target.instrs.isPredicated(instr) || opcode.name === 'KILL') return true;
  // An implicit definition of a pair may stand on an instruction that writes only one half.
  if (def.isImplicit && !opcode.implicitDefs.includes(reg)) return true;
  for (let at = 0; at < operands.length; at++) {
    const use = operands[at];
    if (use.kind !== 'register' || use.isDef) continue;
    if (use.isImplicit ? reg.overlaps(physicalOf(use)) : opcode.operands[at]?.tiedTo === index) return true;
  }
  return false;
}
