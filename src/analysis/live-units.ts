import { defineAnalysis } from '../machine/analysis';
import type { Block, LiveIn } from '../machine/block';
import type { MachineFunction } from '../machine/function';
import type { Instr } from '../machine/instr';
import type { PhysicalRegister, RegisterMask } from '../machine/target/registers';
import type { Tables } from '../machine/target/tables';
import { BitSet } from '../support/bit-set';

/**
 * A set of register units: those live at a point, or those that a stretch of code touches.
 * Virtual registers and debug instructions never count, and a bundle counts as one instruction.
 */
export class LiveUnits {
  readonly units: BitSet;

  constructor(protected readonly fn: MachineFunction) {
    this.units = new BitSet(fn.target.tables.unitCount);
  }

  /** Whether any part of `reg` is in the set. */
  overlaps({ units }: PhysicalRegister): boolean {
    for (let index = 0; index < units.length; index++) if (this.units.has(units[index])) return true;
    return false;
  }

  /** Whether every part of `reg` is in the set. */
  covers({ units }: PhysicalRegister): boolean {
    for (let index = 0; index < units.length; index++) if (!this.units.has(units[index])) return false;
    return true;
  }

  add({ units }: PhysicalRegister): void {
    for (let index = 0; index < units.length; index++) this.units.add(units[index]);
  }

  delete({ units }: PhysicalRegister): void {
    for (let index = 0; index < units.length; index++) this.units.delete(units[index]);
  }

  clear(): this {
    this.units.clear();
    return this;
  }

  /** Adds the registers that the block lists. See `addPristines` for those that no block lists. */
  addLiveIns({ liveIns }: Pick<Block, 'liveIns'>): this {
    for (let index = 0; index < liveIns.length; index++) {
      if (liveIns[index].laneMask === undefined) this.add(liveIns[index].reg);
      else for (const part of liveParts(liveIns[index])) this.add(part);
    }
    return this;
  }

  /** Adds what the successors list and, after a return, the registers restored for the caller. */
  addLiveOuts(block: Block): this {
    for (const successor of block.successors) this.addLiveIns(successor);
    return block.lastReal?.isReturn ? this.addRestored() : this;
  }

  /** For an empty set: adds what is live where code can be added at the block's end. */
  addLiveAboveTerminators(block: Block): this {
    this.addLiveOuts(block);
    for (const instr of block.terminators.reverse()) this.stepBackward(instr);
    return this;
  }

  /** Adds every register that the function must preserve for its caller. */
  addCalleeSaved(): this {
    for (const reg of this.fn.target.registers.calleeSaved(this.fn)) this.add(reg);
    return this;
  }

  /** Adds the callee-saved registers that the epilogue restores, which a return does not list. */
  addRestored(): this {
    if (this.fn.frame.isLaidOut) for (const reg of this.fn.get(calleeSaves).restored) this.add(reg);
    return this;
  }

  /**
   * Adds the callee-saved registers that the prologue does not save: they hold the caller's values
   * throughout. Until the frame is laid out there are none, since any register can still be saved.
   */
  addPristines(): this {
    if (this.fn.frame.isLaidOut) for (const reg of this.fn.get(calleeSaves).pristine) this.add(reg);
    return this;
  }

  /** Turns what is live after `instr` into what is live before it. */
  stepBackward(instr: Instr): void {
    this.deleteWrites(instr);
    this.addReads(instr);
  }

  /** Turns what is live before `instr` into what is live after it. Missing kill flags leave too much live. */
  stepForward(instr: Instr): void {
    if (instr.isDebug) return;
    for (const { operands } of instr.bundled.length > 0 ? [instr, ...instr.bundled] : [instr]) {
      for (const operand of operands) {
        if (operand.kind === 'register-mask') this.units.deleteAll(this.clobberedBy(operand.value));
        else if (operand.kind === 'register' && !operand.reg.isVirtual && (operand.isKill || operand.isDead))
          this.delete(operand.reg);
      }
      for (const operand of operands)
        if (operand.kind === 'register' && operand.isDef && !operand.isDead && !operand.reg.isVirtual)
          this.add(operand.reg);
    }
  }

  /** Adds the registers whose values `instr` needs. */
  addReads(instr: Instr): void {
    if (instr.isDebug) return;
    const { operands, bundled } = instr;
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind === 'register' && operand.readsRegister && !operand.reg.isVirtual)
        this.add(operand.reg);
    }
    for (let index = 0; index < bundled.length; index++) this.addReads(bundled[index]);
    this.addAll(instr.globalUses);
  }

  /** Adds what `instr` defines or clobbers. Writing to a hard-wired register changes nothing. */
  addWrites(instr: Instr): void {
    const { operands, bundled } = instr;
    this.addAll(instr.hiddenDefs);
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind === 'register-mask') this.units.addAll(this.clobberedBy(operand.value));
      else if (operand.kind === 'register' && operand.isDef) {
        if (!operand.reg.isVirtual && !operand.reg.isConstant) this.add(operand.reg);
      }
    }
    for (let index = 0; index < bundled.length; index++) this.addWrites(bundled[index]);
  }

  deleteWrites({ operands, bundled }: Instr): void {
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind === 'register-mask') this.units.deleteAll(this.clobberedBy(operand.value));
      else if (operand.kind === 'register' && operand.isDef && !operand.reg.isVirtual)
        this.delete(operand.reg);
    }
    for (let index = 0; index < bundled.length; index++) this.deleteWrites(bundled[index]);
  }

  /** Adds everything that `instr` reads, defines or clobbers. */
  accumulate(instr: Instr): void {
    this.addReads(instr);
    this.addWrites(instr);
  }

  private addAll(regs: readonly PhysicalRegister[]): void {
    for (let index = 0; index < regs.length; index++) this.add(regs[index]);
  }

  private clobberedBy(mask: RegisterMask): BitSet {
    return clobberedUnits(mask, this.fn.target.tables);
  }
}

/** The registers that a live-in entry stands for: its register, or the parts that its lane mask names. */
export function liveParts({ reg, laneMask }: LiveIn): PhysicalRegister[] {
  if (laneMask === undefined) return [reg];
  const parts = [...reg.parts];
  const named = parts.filter(([index]) => (index.laneMask & ~laneMask) === 0n);
  return named.length === parts.length ? [reg] : named.map(([, part]) => part);
}

const unitsByMask = new WeakMap<RegisterMask, BitSet>();

/**
 * The units of which a call preserves nothing. Where only the low half of a vector register
 * survives, the halves may share a unit: ask `mask.clobbers` whether a value is intact.
 */
export function clobberedUnits(mask: RegisterMask, tables: Tables): BitSet {
  let units = unitsByMask.get(mask);
  if (!units) {
    units = new BitSet(tables.unitCount, new Array(tables.unitCount).keys());
    for (const id of mask.preserved) for (const unit of tables.registerAt(id).units) units.delete(unit);
    unitsByMask.set(mask, units);
  }
  return units;
}

/** Asked for only once the frame is laid out, after which it cannot change. */
const calleeSaves = defineAnalysis<{ restored: PhysicalRegister[]; pristine: PhysicalRegister[] }>({
  name: 'callee-saves',
  dependsOn: 'nothing',
  compute(fn) {
    const { registers, meaning } = fn.target;
    const saved = new LiveUnits(fn);
    const restored = [];
    // llc says that Thumb1 never restores `lr`, even where the epilogue moves it back and returns through it.
    const isHandedBack = (reg: PhysicalRegister) =>
      fn.blocks.some(
        ({ lastReal: end }) =>
          end?.isReturn && ![end, ...end.bundled].some((instr) => meaning.discards(instr, reg)),
      );
    for (const { savedRegister, isRestored } of fn.frame.objects) {
      if (savedRegister) saved.add(savedRegister);
      if (savedRegister && (isRestored || isHandedBack(savedRegister))) restored.push(savedRegister);
    }
    return { restored, pristine: registers.calleeSaved(fn).filter((reg) => !saved.covers(reg)) };
  },
});
