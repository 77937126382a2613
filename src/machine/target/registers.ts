import { BitSet } from '../../support/bit-set';
import { type ClassRow, expand, type RegisterRow } from './table-format';
import type { Tables } from './tables';

/** Names a part of a register, as in `%0.sub_32bit`. */
export interface SubRegisterIndex {
  readonly id: number;
  readonly name: string;
  /** The position and width of the part, in bits. */
  readonly offset: number;
  readonly bits: number;
  readonly laneMask: bigint;
}

export class PhysicalRegister {
  readonly isVirtual = false;
  readonly name: string;
  /** The indivisible pieces of the register, ascending. Registers overlap if they share a unit. */
  readonly units: readonly number[];
  readonly encoding: number;
  readonly isInAllocatableClass: boolean;
  /** Hard-wired, like a zero register. */
  readonly isConstant: boolean;
  /** Whether this is `$noreg`, which stands for an absent register. */
  readonly isNone: boolean;
  private knownParts: Map<SubRegisterIndex, PhysicalRegister> | undefined = undefined;
  private knownIndices: Map<PhysicalRegister, SubRegisterIndex> | undefined = undefined;
  private knownAliases: PhysicalRegister[] | undefined = undefined;
  private knownContainers: PhysicalRegister[] | undefined = undefined;

  /** @internal */
  constructor(
    private readonly tables: Tables,
    readonly id: number,
    private readonly row: RegisterRow,
  ) {
    const firstUnit = row[1];
    const flags = row[6];
    this.name = row[0];
    this.units = tables.sharedList(row[2]).map((offset) => firstUnit + offset);
    this.encoding = row[5];
    this.isInAllocatableClass = (flags & 1) !== 0;
    this.isConstant = (flags & 2) !== 0;
    this.isNone = id === 0;
  }

  /** Every sub-register, direct or not. */
  get parts(): ReadonlyMap<SubRegisterIndex, PhysicalRegister> {
    if (!this.knownParts) {
      const indices = this.tables.sharedList(this.row[3]);
      const offsets = this.tables.sharedList(this.row[4]);
      this.knownParts = new Map(
        indices.map((index, at) => [
          this.tables.subRegisterAt(index),
          this.tables.registerAt(this.id + offsets[at]),
        ]),
      );
    }
    return this.knownParts;
  }

  /** Every register that overlaps this one, itself included. */
  get aliases(): readonly PhysicalRegister[] {
    this.knownAliases ??= [...new Set(this.units.flatMap((unit) => this.tables.registersWithUnit(unit)))];
    return this.knownAliases;
  }

  get superRegisters(): PhysicalRegister[] {
    return this.aliases.filter((alias) => alias.indexOf(this));
  }

  /** This register and every one that contains it: what reserving it must reserve. */
  get withSuperRegisters(): PhysicalRegister[] {
    this.knownContainers ??= [this, ...this.superRegisters];
    return this.knownContainers;
  }

  /** The index under which `part` is a sub-register of this one. */
  indexOf(part: PhysicalRegister): SubRegisterIndex | undefined {
    // Of several indices for one part, the first counts.
    this.knownIndices ??= new Map(Array.from(this.parts, ([index, reg]) => [reg, index] as const).reverse());
    return this.knownIndices.get(part);
  }

  /** Whether `other` is this register or one of its sub-registers. */
  contains(other: PhysicalRegister): boolean {
    return other === this || this.indexOf(other) !== undefined;
  }

  overlaps(other: PhysicalRegister): boolean {
    for (let index = 0; index < this.units.length; index++)
      if (other.units.includes(this.units[index])) return true;
    return false;
  }

  toString(): string {
    return `$${this.name}`;
  }
}

export class RegisterClass {
  readonly name: string;
  readonly isAllocatable: boolean;
  /** How much one register adds to each of its pressure sets. */
  readonly weight: number;
  readonly weightLimit: number;
  readonly pressureSets: readonly number[];
  private memberIds: BitSet | undefined = undefined;
  private subclassIds: BitSet | undefined = undefined;

  /** @internal */
  constructor(
    private readonly tables: Tables,
    readonly id: number,
    private readonly row: ClassRow,
  ) {
    [this.name, , , this.isAllocatable, this.weight, this.weightLimit] = row;
    this.pressureSets = expand(row[6]);
  }

  get members(): PhysicalRegister[] {
    return this.tables.registerList(this.row[1]);
  }

  /** The members in the order that the allocator prefers; some may be left out. */
  get allocationOrder(): PhysicalRegister[] {
    return this.tables.registerList(this.tables.mode.allocationOrders[this.name] ?? this.row[1]);
  }

  get bits(): number {
    return this.tables.numbers(this.tables.mode.classBits)[this.id];
  }

  /** The bytes of stack that one register takes. */
  get spillSize(): number {
    return this.tables.numbers(this.tables.mode.spillSizes)[this.id];
  }

  /** This class and its subclasses, largest first. */
  get subclasses(): RegisterClass[] {
    return this.tables.numbers(this.row[2]).map((id) => this.tables.classAt(id));
  }

  contains(reg: PhysicalRegister): boolean {
    this.memberIds ??= new BitSet(this.tables.registerCount, expand(this.row[1]));
    return this.memberIds.has(reg.id);
  }

  /** Whether `other` is this class or a subclass of it. */
  includes(other: RegisterClass): boolean {
    this.subclassIds ??= new BitSet(this.tables.classCount, expand(this.row[2]));
    return this.subclassIds.has(other.id);
  }

  /** The largest class that both classes include. */
  intersect(other: RegisterClass): RegisterClass | undefined {
    return other.includes(this) ? this : this.subclasses.find((subclass) => other.includes(subclass));
  }

  toString(): string {
    return this.name;
  }
}

/** The registers that survive a call. */
export class RegisterMask {
  constructor(
    /** As MIR spells it. */
    readonly name: string,
    /** @internal By id. */
    readonly preserved: BitSet,
  ) {}

  clobbers(reg: PhysicalRegister): boolean {
    return !reg.isNone && !this.preserved.has(reg.id);
  }

  toString(): string {
    return this.name;
  }
}
