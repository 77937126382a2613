import type { Instr } from '../mir/instr';
import type { Register, VirtualRegister } from '../mir/register';
import { getOrCreate } from '../support/collections';
import type { PhysicalRegister, RegisterMask, SubRegisterIndex } from '../target/registers';
import type { Target } from '../target/target';
import { insert, join, part, UPPER, widen } from './parts';
import { inputOf, Kind, Term, UNDEFINED, ZERO } from './term';
import { Unchecked } from './verdict';

/** How a target's physical registers overlap. A slot is storage that is always written as a whole. */
export class Geometry {
  private static readonly known = new WeakMap<object, Geometry>();
  private readonly slots = new Map<PhysicalRegister, number[]>();
  private readonly cells = new Map<PhysicalRegister, SubRegisterIndex[]>();
  private readonly shapes = new Map<string, PhysicalRegister | undefined>();

  private constructor(private readonly target: Target) {}

  static of(target: Target): Geometry {
    const geometry = Geometry.known.get(target.tables) ?? new Geometry(target);
    Geometry.known.set(target.tables, geometry);
    return geometry;
  }

  slotsOf(reg: PhysicalRegister): readonly number[] {
    const { tables, meaning } = this.target;
    return (
      this.slots.get(reg) ??
      getOrCreate(this.slots, reg, () => {
        const slotOf = (unit: number) =>
          tables.registersWithUnit(unit).find(meaning.isWrittenWhole)?.units[0];
        return [...new Set(reg.units.map((unit) => slotOf(unit) ?? unit))];
      })
    );
  }

  /** The pieces in which a register is read once they have been written separately. */
  cellsOf(reg: PhysicalRegister): readonly SubRegisterIndex[] {
    return getOrCreate(this.cells, reg, () => {
      const widest = (slotCount: number) => {
        const parts = [...reg.parts].filter(([, inner]) => this.slotsOf(inner).length === slotCount);
        return parts
          .filter(([, inner]) => !parts.some(([, outer]) => outer.indexOf(inner)))
          .map(([index]) => index);
      };
      const { length } = this.slotsOf(reg);
      const lower = widest(length);
      const cells = lower.length === 1 ? [lower[0], UPPER] : widest(1);
      if (lower.length !== 1 && cells.length !== length)
        throw new Unchecked(`the parts of ${reg} are written separately, and do not all have names`);
      return cells;
    });
  }

  /** A physical register whose sub-registers nest as this register's do. */
  shapeOf(reg: Register, index: SubRegisterIndex): PhysicalRegister | undefined {
    if (!reg.isVirtual) return reg;
    const { regClass } = reg;
    return getOrCreate(this.shapes, `${regClass} ${index.id}`, () =>
      regClass?.members.find((member) => member.parts.has(index)),
    );
  }

  /** Whether writing a register of this one's class may set bits beyond it. */
  hasWiderForm({ regClass }: VirtualRegister): boolean {
    const member = getOrCreate(this.shapes, `${regClass}`, () => {
      const [first] = regClass?.members ?? [];
      return first?.superRegisters.find((outer) => this.slotsOf(outer).length === this.slotsOf(first).length);
    });
    return member !== undefined || !regClass;
  }
}

/** What holds for one function's registers throughout. */
export interface RegisterSetting {
  readonly target: Target;
  readonly geometry: Geometry;
  /** Calls leave these alone, whatever their masks say. */
  readonly reserved: ReadonlySet<PhysicalRegister>;
  /** The input term of each virtual register, by id. */
  readonly inputs: readonly Term[];
}

interface Write {
  readonly reg: PhysicalRegister;
  readonly value: Term;
  readonly time: number;
  /** Whether the bits of a wider register in the same slots are left undefined, as by a `COPY`, or zeroed. */
  readonly isLoose: boolean;
}

interface Clobber {
  readonly call: Instr;
  readonly position: number;
  readonly time: number;
}

/** What each register holds, in terms of what the registers held where the stretch began. */
export class Registers {
  private readonly virtuals = new Map<VirtualRegister, Term>();
  private readonly writes = new Map<number, Write>();
  /** The latest call with each mask. */
  private clobbers: Map<RegisterMask, Clobber> | undefined = undefined;
  private time = 0;

  constructor(private readonly setting: RegisterSetting) {}

  read(reg: Register): Term {
    if (reg.isVirtual) return this.virtuals.get(reg) ?? this.setting.inputs[reg.id];
    if (reg.isConstant) return this.setting.target.meaning.isZero(reg) ? ZERO : inputOf(reg);
    const slots = this.setting.geometry.slotsOf(reg);
    let oldest = this.writes.get(slots[0]);
    let newest = oldest;
    for (let at = 1; at < slots.length; at++) {
      const write = this.writes.get(slots[at]);
      if ((write?.time ?? 0) < (oldest?.time ?? 0)) oldest = write;
      if ((write?.time ?? 0) > (newest?.time ?? 0)) newest = write;
    }
    const clobber = this.clobberOf(reg, oldest?.time ?? 0);
    const isWhole = clobber ? clobber.time > (newest?.time ?? 0) : oldest === newest;
    const asOfOldest = () => (clobber ? leftBy(clobber, reg) : oldest ? view(oldest, reg) : inputOf(reg));
    if (isWhole) return asOfOldest();
    const cells = this.setting.geometry.cellsOf(reg);
    const pieces = cells.map((index) =>
      index === UPPER ? part(asOfOldest(), UPPER, reg) : this.read(reg.parts.get(index) as PhysicalRegister),
    );
    return join(pieces, cells, reg);
  }

  write(reg: Register, value: Term, isLoose = false): void {
    if (reg.isVirtual) {
      this.virtuals.set(reg, value);
    } else if (!reg.isNone && !reg.isConstant) {
      const write = { reg, value, time: ++this.time, isLoose };
      for (const slot of this.setting.geometry.slotsOf(reg)) this.writes.set(slot, write);
    }
  }

  clobber(mask: RegisterMask, call: Instr, position: number): void {
    this.clobbers ??= new Map();
    this.clobbers.set(mask, { call, position, time: ++this.time });
  }

  private clobberOf(reg: PhysicalRegister, since: number): Clobber | undefined {
    if (!this.clobbers || this.setting.reserved.has(reg)) return undefined;
    let latest: Clobber | undefined;
    for (const [mask, clobber] of this.clobbers)
      if (clobber.time > (latest?.time ?? since) && mask.clobbers(reg)) latest = clobber;
    return latest;
  }
}

function leftBy({ call, position }: Clobber, reg: PhysicalRegister): Term {
  const term = new Term(Kind.outcome, 'clobbered', undefined, call);
  term.amount = position;
  term.output = reg.name;
  return term;
}

/** What `reg` holds when one write has set all its slots. */
function view({ reg: written, value, isLoose }: Write, reg: PhysicalRegister): Term {
  if (reg === written) return value;
  const within = written.indexOf(reg);
  if (within) return part(value, within, written);
  const around = reg.indexOf(written);
  if (around) return isLoose ? insert(value, UNDEFINED, around, reg) : widen(value, around, reg);
  return new Term(Kind.apply, `${reg} of ${written}`, [value], value.instr);
}
