import { type MachineFunction, type PhysicalRegister, physicalRegisters, type Web } from 'mirpipe';
import { matchingPart } from 'mirpipe/codegen';
import { getOrCreate } from '../../support';

type Parts = readonly (PhysicalRegister | undefined)[];
type RegisterMask = Web['masks'][number];

/** The registers among which values move. A color is an index into them, and a set of colors is a 32-bit mask. */
export class Bank {
  /** The colors whose numbers fit three bits, which is all that many short encodings have. */
  readonly lowNumbered: number;
  /** By unit, the color that overlaps it, as a set. */
  private readonly colorsByUnit: Int32Array;
  private readonly parts = new Map<PhysicalRegister, Parts>();
  private readonly preserved = new Map<Parts, Map<RegisterMask, number>>();

  constructor(
    readonly registers: readonly PhysicalRegister[],
    unitCount: number,
  ) {
    this.lowNumbered = this.colorsWhere(({ encoding }) => encoding < 8);
    this.colorsByUnit = new Int32Array(unitCount);
    for (const [color, { units }] of registers.entries())
      for (const unit of units) this.colorsByUnit[unit] = 1 << color;
  }

  /** The color that has the first of these units, or -1. */
  colorOf(units: readonly number[]): number {
    return units.length === 0 ? -1 : firstOf(this.colorsByUnit[units[0]]);
  }

  colorsIn(units: readonly number[]): number {
    let colors = 0;
    for (let index = 0; index < units.length; index++) colors |= this.colorsByUnit[units[index]];
    return colors;
  }

  colorsWhere(test: (reg: PhysicalRegister, color: number) => boolean): number {
    return this.registers.reduce(
      (colors, reg, color) => (test(reg, color) ? colors | (1 << color) : colors),
      0,
    );
  }

  /** For each color, what is to its register as `part` is to its own. */
  partsLike(part: PhysicalRegister): Parts {
    return this.parts.get(part) ?? this.findParts(part);
  }

  /** The colors whose like of `part` survives a call. */
  preservedBy(mask: RegisterMask, part: PhysicalRegister): number {
    const parts = this.partsLike(part);
    return getOrCreate(
      getOrCreate(this.preserved, parts, () => new Map()),
      mask,
      () => this.colorsWhere((_, color) => parts[color] !== undefined && !mask.clobbers(parts[color])),
    );
  }

  private findParts(part: PhysicalRegister): Parts {
    const own = this.registers[this.colorOf(part.units)];
    const parts = this.registers.map((whole) => matchingPart(part, own, whole));
    this.parts.set(part, parts);
    return parts;
  }
}

/** The first of a set of colors, or -1. */
export function firstOf(colors: number): number {
  return 31 - Math.clz32(colors & -colors);
}

/** Functions share their banks, which are slow to fill. */
const known = new WeakMap<object, Map<string, Bank>>();

export function banksOf(fn: MachineFunction): Bank[] {
  const { tables, sizes } = fn.target;
  const banks = getOrCreate(known, tables, () => new Map<string, Bank>());
  return sizes.banks.map((name) => {
    const registers = fn
      .get(physicalRegisters)
      .allocatable(tables.regClass(name))
      .filter((reg) => !reg.isConstant)
      .slice(0, 32);
    return getOrCreate(
      banks,
      registers.map(({ id }) => id).join(),
      () => new Bank(registers, tables.unitCount),
    );
  });
}
