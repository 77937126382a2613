import type { Instr, LiveUnits, PhysicalRegister, RegisterMask, RegisterOperand, Tables } from 'mirpipe';
import { clobberedUnits } from 'mirpipe/codegen';
import type { PlainCopy } from './copies';

/** A copy above the instruction being looked at, in the same block. */
export class KnownCopy {
  /** Whether anything may read its result. */
  isNeeded = false;
  /** Debug operands that name its result, each with the register to use if the copy goes. */
  debugUses: [RegisterOperand, PhysicalRegister | undefined][] | undefined = undefined;
  /** For each register that has been kept alive, the instruction above which it has no kill flags left. */
  private keptAlive: Map<PhysicalRegister, Instr> | undefined = undefined;

  constructor(
    readonly copy: PlainCopy,
    readonly time: number,
  ) {}

  /** Clears the kill flags of `reg` from the copy down to `user`, looking at no stretch twice. */
  keepAlive(reg: PhysicalRegister, user: Instr): void {
    this.keptAlive ??= new Map();
    const top = (this.keptAlive.get(reg) ?? this.copy.instr).previous;
    for (let instr: Instr | undefined = user; instr && instr !== top; instr = instr.previous)
      clearKills(instr, reg);
    this.keptAlive.set(reg, user.previous ?? user);
  }
}

function clearKills({ operands, bundled }: Instr, reg: PhysicalRegister): void {
  for (const operand of operands)
    if (operand.kind === 'register' && operand.isKill && !operand.reg.isVirtual && operand.reg.overlaps(reg))
      operand.isKill = false;
  for (const member of bundled) clearKills(member, reg);
}

/**
 * What the registers hold, on the way down a block. A clock ticks at each write, so a copy's two
 * ends are still equal if no unit of either has been written, or clobbered by a call, since its time.
 */
export class KnownCopies {
  /** The block's copies so far. */
  all: KnownCopy[] = [];
  private time = 0;
  private readonly writtenAt: Int32Array;
  /** By unit, the copy whose result it still holds. */
  private readonly holders: (KnownCopy | undefined)[];
  /** The units that have had a holder since the last call. */
  private heldUnits: number[] = [];
  private readonly clobberedAt = new Map<RegisterMask, number>();

  constructor(private readonly tables: Tables) {
    this.writtenAt = new Int32Array(tables.unitCount);
    this.holders = new Array(tables.unitCount).fill(undefined);
  }

  /** Call once the copy's own write has been recorded. */
  add(copy: PlainCopy): void {
    const known = new KnownCopy(copy, this.time);
    this.all.push(known);
    const { units } = copy.to;
    for (let index = 0; index < units.length; index++) {
      this.holders[units[index]] = known;
      this.heldUnits.push(units[index]);
    }
  }

  holderOf(unit: number): KnownCopy | undefined {
    return this.holders[unit];
  }

  /** The copy that last wrote the start of `reg`, if its destination still equals its source. */
  intact(reg: PhysicalRegister): KnownCopy | undefined {
    const known = reg.isNone ? undefined : this.holders[reg.units[0]];
    return known &&
      this.isUnchanged(known.copy.to, known.time) &&
      this.isUnchanged(known.copy.from, known.time)
      ? known
      : undefined;
  }

  read({ units }: PhysicalRegister): void {
    for (let index = 0; index < units.length; index++) {
      const known = this.holders[units[index]];
      if (known) known.isNeeded = true;
    }
  }

  /** Records that `reg` changes, though what it holds can still be read. */
  spoil({ units }: PhysicalRegister): void {
    this.time++;
    for (let index = 0; index < units.length; index++) this.writtenAt[units[index]] = this.time;
  }

  write(reg: PhysicalRegister): void {
    if (reg.isConstant) return;
    this.spoil(reg);
    for (let index = 0; index < reg.units.length; index++) this.holders[reg.units[index]] = undefined;
  }

  clobber(mask: RegisterMask): void {
    this.clobberedAt.set(mask, ++this.time);
    const lost = clobberedUnits(mask, this.tables);
    const kept = new Set<number>();
    for (const unit of this.heldUnits) {
      const known = this.holders[unit];
      if (lost.has(unit)) this.holders[unit] = undefined;
      else if (known) {
        // As in llc, a copy of which a call preserves only part is left alone.
        known.isNeeded ||= mask.clobbers(known.copy.to);
        kept.add(unit);
      }
    }
    this.heldUnits = [...kept];
  }

  /** Takes what the registers still hold to be read: all of it, or what is in `live`. */
  readAll(live: LiveUnits | undefined): void {
    for (const unit of this.heldUnits) {
      const known = this.holders[unit];
      if (known && (!live || live.units.has(unit))) known.isNeeded = true;
    }
  }

  clear(): void {
    for (let index = 0; index < this.heldUnits.length; index++)
      this.holders[this.heldUnits[index]] = undefined;
    this.heldUnits = [];
    this.all = [];
    this.clobberedAt.clear();
  }

  private isUnchanged(reg: PhysicalRegister, since: number): boolean {
    const { units } = reg;
    for (let index = 0; index < units.length; index++) if (this.writtenAt[units[index]] > since) return false;
    if (this.clobberedAt.size > 0)
      for (const [mask, time] of this.clobberedAt) if (time > since && mask.clobbers(reg)) return false;
    return true;
  }
}
