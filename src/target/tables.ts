import { BitSet } from '../support/bit-set';
import { getOrCreate, NONE } from '../support/collections';
import { MirpipeError } from '../support/errors';
import { type Opcode, TRAITS_BY_NAME, Trait } from './opcode';
import { PhysicalRegister, RegisterClass, RegisterMask, type SubRegisterIndex } from './registers';
import { expand, type ModeData, type Runs, type SignatureRow, type TableData } from './table-format';

/** A target's opcodes and registers in one mode. Each is one object, so `===` compares them. */
export class Tables {
  readonly mode: ModeData;
  readonly noRegister: PhysicalRegister;
  private readonly lists = new Map<number, number[]>();
  private readonly opcodes = new Map<string, Opcode | undefined>();
  private readonly registers = new Map<number, PhysicalRegister>();
  private readonly classes = new Map<number, RegisterClass>();
  private readonly masks = new Map<string, RegisterMask | undefined>();
  private readonly subRegisters: SubRegisterIndex[];
  private registerIds: Map<string, number> | undefined;
  private idsByUnit: number[][] | undefined;

  constructor(
    readonly data: TableData,
    private readonly modeIndex: number,
  ) {
    this.mode = data.modes[modeIndex];
    this.noRegister = this.registerAt(0);
    this.subRegisters = data.subRegisters.map(([name, offset, bits, laneMask], index) => ({
      id: index + 1,
      name,
      offset,
      bits,
      laneMask: BigInt(`0x${laneMask}`),
    }));
  }

  get registerCount(): number {
    return this.data.registers.length;
  }

  get unitCount(): number {
    return this.data.units.length;
  }

  get classCount(): number {
    return this.data.classes.length;
  }

  findOpcode(name: string): Opcode | undefined {
    return getOrCreate(this.opcodes, name, () => this.decodeOpcode(name));
  }

  findRegister(name: string): PhysicalRegister | undefined {
    this.registerIds ??= new Map(this.data.registers.map((row, id) => [row.split(' ', 1)[0], id]));
    const id = this.registerIds.get(name);
    return id === undefined ? undefined : this.registerAt(id);
  }

  findClass(name: string): RegisterClass | undefined {
    const id = this.data.classes.findIndex((row) => row[0] === name);
    return id < 0 ? undefined : this.classAt(id);
  }

  findSubRegister(name: string): SubRegisterIndex | undefined {
    return this.subRegisters.find((index) => index.name === name);
  }

  findMask(name: string): RegisterMask | undefined {
    return getOrCreate(this.masks, name, () =>
      Object.hasOwn(this.data.masks, name)
        ? new RegisterMask(name, new BitSet(this.registerCount, expand(this.data.masks[name])))
        : undefined,
    );
  }

  /** Like `findOpcode`, for code that knows the opcode exists. */
  opcode(name: string): Opcode {
    return this.findOpcode(name) ?? missing('opcode', name);
  }

  register(name: string): PhysicalRegister {
    return this.findRegister(name) ?? missing('register', name);
  }

  regClass(name: string): RegisterClass {
    return this.findClass(name) ?? missing('register class', name);
  }

  registerAt(id: number): PhysicalRegister {
    return getOrCreate(this.registers, id, () => new PhysicalRegister(this, id, this.data.registers[id]));
  }

  classAt(id: number): RegisterClass {
    return getOrCreate(this.classes, id, () => new RegisterClass(this, id, this.data.classes[id]));
  }

  subRegisterAt(id: number): SubRegisterIndex {
    return this.subRegisters[id - 1];
  }

  get allClasses(): RegisterClass[] {
    return this.data.classes.map((_, id) => this.classAt(id));
  }

  registersWithUnit(unit: number): PhysicalRegister[] {
    if (!this.idsByUnit) {
      this.idsByUnit = this.data.units.map(() => []);
      for (let id = 1; id < this.registerCount; id++) {
        const [, firstUnit, offsets] = this.data.registers[id].split(' ', 3).map(Number);
        for (const offset of this.sharedList(offsets)) this.idsByUnit[firstUnit + offset].push(id);
      }
    }
    return this.idsByUnit[unit].map((id) => this.registerAt(id));
  }

  /** What a live register unit adds to register pressure. */
  unitPressure(unit: number): { weight: number; pressureSets: readonly number[] } {
    const [weight, ...pressureSets] = this.sharedList(this.data.units[unit]);
    return { weight, pressureSets };
  }

  /** @internal */
  registerList(ids: Runs): PhysicalRegister[] {
    return expand(ids).map((id) => this.registerAt(id));
  }

  /** @internal */
  sharedList(index: number | undefined): readonly number[] {
    return index === undefined ? NONE : getOrCreate(this.lists, index, () => expand(this.data.pool[index]));
  }

  private decodeOpcode(name: string): Opcode | undefined {
    const { opcodes, pool } = this.data;
    const id = findRow(opcodes, `${name} `);
    if (id < 0) return undefined;
    const [, traitsRow, signatureRow, flagsRow, size] = opcodes[id].split(' ').map(Number);
    const [defCount, operands, implicitDefs, implicitUses]: SignatureRow = JSON.parse(pool[signatureRow]);
    let traits = TRAITS_BY_NAME.get(name) ?? 0;
    for (const trait of pool[traitsRow].split(' ')) traits |= Trait[trait as keyof typeof Trait] ?? 0;
    return {
      id,
      name,
      traits,
      defCount,
      operands: operands.map(([type, flags, tiedTo, classes]) => {
        const classId = classes[this.modeIndex] ?? classes[0];
        return {
          type,
          regClass: classId < 0 ? undefined : this.classAt(classId),
          tiedTo,
          isPredicate: (flags & 1) !== 0,
          isOptionalDef: (flags & 2) !== 0,
          isEarlyClobber: (flags & 4) !== 0,
        };
      }),
      implicitDefs: implicitDefs.map((reg) => this.registerAt(reg)),
      implicitUses: implicitUses.map((reg) => this.registerAt(reg)),
      targetFlags: BigInt(`0x${pool[flagsRow]}`),
      size,
    };
  }
}

function findRow(sortedRows: readonly string[], prefix: string): number {
  let low = 0;
  let high = sortedRows.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sortedRows[middle] < prefix) low = middle + 1;
    else high = middle;
  }
  return sortedRows[low]?.startsWith(prefix) ? low : -1;
}

function missing(what: string, name: string): never {
  throw new MirpipeError(`the target's tables have no ${what} '${name}'`);
}
