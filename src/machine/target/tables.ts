import { BitSet } from '../../support/bit-set';
import { getOrCreate } from '../../support/collections';
import { MirpipeError } from '../../support/errors';
import { suggest } from '../../support/suggest';
import { type Opcode, TRAITS_BY_NAME, Trait } from './opcode';
import { PhysicalRegister, RegisterClass, RegisterMask, type SubRegisterIndex } from './registers';
import {
  expand,
  type Members,
  type ModeData,
  REGISTERS_PER_PAGE,
  type RegisterRow,
  type Runs,
  type SignatureRow,
  type TableData,
} from './table-format';

/** How an opcode passes through a CPU's pipeline. */
export interface Itinerary {
  /** The functional units that can start it, as bits. It takes one of them. */
  readonly units: number;
  /** For each operand, the cycle in which it is read or written, and its forwarding path or 0. */
  readonly operands: readonly { readonly cycle: number; readonly bypass: number }[];
}

/** A target's opcodes and registers in one mode. Each is one object, so `===` compares them. */
export class Tables {
  readonly mode: ModeData;
  readonly noRegister: PhysicalRegister;
  private readonly lists = new Map<number, number[]>();
  private readonly expanded = new Map<Runs, number[]>();
  private readonly opcodes = new Map<string, Opcode | undefined>();
  private readonly registers = new Map<number, PhysicalRegister>();
  private readonly classes = new Map<number, RegisterClass>();
  private classIds: Map<string, number> | undefined = undefined;
  private readonly widestClasses = new Map<number, RegisterClass>();
  private readonly masks = new Map<string, RegisterMask>();
  private readonly subRegisters: SubRegisterIndex[];
  private readonly registersByName = new Map<string, PhysicalRegister | undefined>();
  private readonly registerPages = new Map<number, RegisterRow[]>();
  private readonly registerLists = new Map<Runs, PhysicalRegister[]>();
  private readonly units = new Map<number, Members['u']>();
  private readonly timings = new Map<string, Members['t'] | undefined>();
  private readonly issueRules = new Map<string, Members['i'] | undefined>();
  private readonly itineraries = new Map<number, Itinerary>();
  private readonly shared = new Map<number, Members['s']>();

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
    return this.data.registerCount;
  }

  get unitCount(): number {
    return this.data.unitCount;
  }

  get classCount(): number {
    return this.data.classes.length;
  }

  get opcodeNames(): string[] {
    return this.data.opcodeNames?.() ?? [];
  }

  get registerNames(): string[] {
    return Array.from({ length: this.registerCount }, (_, id) => this.rowOf(id)[0]);
  }

  findOpcode(name: string): Opcode | undefined {
    return getOrCreate(this.opcodes, name, () => this.decodeOpcode(name));
  }

  findRegister(name: string): PhysicalRegister | undefined {
    return getOrCreate(this.registersByName, name, () => {
      const id = expand(this.data.find('n', name.split('_', 1)[0]) ?? '').find(
        (id) => this.rowOf(id)[0] === name,
      );
      return id === undefined ? undefined : this.registerAt(id);
    });
  }

  findClass(name: string): RegisterClass | undefined {
    this.classIds ??= new Map(this.data.classes.map((row, id) => [row[0], id]));
    const id = this.classIds.get(name);
    return id === undefined ? undefined : this.classAt(id);
  }

  findSubRegister(name: string): SubRegisterIndex | undefined {
    return this.subRegisters.find((index) => index.name === name);
  }

  findMask(name: string): RegisterMask | undefined {
    if (!Object.hasOwn(this.data.masks, name)) return undefined;
    const preserved = () => new BitSet(this.registerCount, expand(this.data.masks[name]));
    return getOrCreate(this.masks, name, () => new RegisterMask(name, preserved()));
  }

  /** Like `findOpcode`, for code that knows the opcode exists. */
  opcode(name: string): Opcode {
    return this.findOpcode(name) ?? missing('opcode', name, this.opcodeNames);
  }

  register(name: string): PhysicalRegister {
    return this.findRegister(name) ?? missing('register', name, this.registerNames);
  }

  regClass(name: string): RegisterClass {
    return this.findClass(name) ?? missing('register class', name, this.allClasses.map(String));
  }

  registerAt(id: number): PhysicalRegister {
    return getOrCreate(this.registers, id, () => new PhysicalRegister(this, id, this.rowOf(id)));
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

  /** The class that can take the most of a pressure set. */
  widestClassIn(set: number): RegisterClass {
    return getOrCreate(this.widestClasses, set, () =>
      this.allClasses
        .filter((regClass) => regClass.pressureSets.includes(set))
        .reduce((best, regClass) => (regClass.weightLimit > best.weightLimit ? regClass : best)),
    );
  }

  registersWithUnit(unit: number): PhysicalRegister[] {
    return this.registerList(this.unitAt(unit)[2]);
  }

  /** What a live register unit adds to register pressure. */
  unitPressure(unit: number): { weight: number; pressureSets: readonly number[] } {
    const row = this.unitAt(unit);
    return { weight: row[0], pressureSets: this.sharedList(row[1]) };
  }

  /** The cycles until all of an opcode's results are ready, if the CPU's machine model has one figure for it. */
  latency(opcode: Opcode, cpu: string): number | undefined {
    return this.timing(opcode, cpu, 0);
  }

  /** The cycle in which an opcode writes its first result, on a CPU that is described by itineraries. */
  resultCycle(opcode: Opcode, cpu: string): number | undefined {
    return this.timing(opcode, cpu, 1);
  }

  /** How many instructions the CPU can start in one cycle. */
  issueWidth(cpu: string): number {
    return Math.max(1, this.issueRulesOf(cpu)?.[0] ?? 1);
  }

  /** Undefined unless the CPU is described by itineraries. */
  itinerary({ schedulingClass }: Opcode, cpu: string): Itinerary | undefined {
    const rules = this.issueRulesOf(cpu);
    const index = rules && this.sharedList(rules[1])[schedulingClass];
    if (index === undefined) return undefined;
    if (!this.itineraries.has(index)) this.itineraries.set(index, toItinerary(this.sharedList(index)));
    return this.itineraries.get(index);
  }

  /** @internal */
  registerList(ids: Runs): PhysicalRegister[] {
    return getOrCreate(this.registerLists, ids, () => expand(ids).map((id) => this.registerAt(id))).slice();
  }

  /** @internal */
  numbers(runs: Runs): readonly number[] {
    return getOrCreate(this.expanded, runs, expand);
  }

  /** @internal */
  sharedList(index: number): readonly number[] {
    if (!this.lists.has(index)) this.lists.set(index, expand(this.sharedValue(index) as Runs));
    return this.lists.get(index) as readonly number[];
  }

  private timing({ schedulingClass }: Opcode, cpu: string, column: 0 | 1): number | undefined {
    if (!this.timings.has(cpu)) this.timings.set(cpu, this.data.find('t', cpu));
    const lists = this.timings.get(cpu);
    const cycles = lists ? this.sharedList(lists[column])[schedulingClass] : -1;
    return cycles < 0 ? undefined : cycles;
  }

  private issueRulesOf(cpu: string): Members['i'] | undefined {
    if (!this.issueRules.has(cpu)) this.issueRules.set(cpu, this.data.find('i', cpu));
    return this.issueRules.get(cpu);
  }

  private sharedValue(index: number): Members['s'] {
    return this.member(this.shared, 's', index);
  }

  private unitAt(unit: number): Members['u'] {
    return this.member(this.units, 'u', unit);
  }

  private rowOf(id: number): RegisterRow {
    return this.member(this.registerPages, 'r', Math.floor(id / REGISTERS_PER_PAGE))[id % REGISTERS_PER_PAGE];
  }

  private member<Kind extends keyof Members>(
    known: Map<number, Members[Kind]>,
    kind: Kind,
    index: number,
  ): Members[Kind] {
    return getOrCreate(known, index, () => this.data.find(kind, index) ?? missing('member', kind + index));
  }

  private decodeOpcode(name: string): Opcode | undefined {
    const row = this.data.find('o', name);
    if (!row) return undefined;
    const [id, traitsRow, signatureRow, flagsRow, size, schedulingClass] = row;
    const [defCount, operands, implicitDefs, implicitUses] = this.sharedValue(signatureRow) as SignatureRow;
    let traits = TRAITS_BY_NAME.get(name) ?? 0;
    for (const trait of (this.sharedValue(traitsRow) as string).split(' '))
      traits |= Trait[trait as keyof typeof Trait] ?? 0;
    return {
      id,
      name: interned(name),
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
      targetFlags: BigInt(`0x${this.sharedValue(flagsRow)}`),
      size,
      schedulingClass,
    };
  }
}

/** As a property's key, a string becomes one that V8 compares with literals by address. */
function interned(text: string): string {
  return Object.keys({ [text]: true })[0];
}

function missing(what: string, name: string, known: readonly string[] = []): never {
  throw new MirpipeError(`the target's tables have no ${what} '${name}'${suggest(String(name), known)}`);
}

function toItinerary([units, ...rest]: readonly number[]): Itinerary {
  return {
    units,
    operands: rest.flatMap((cycle, at) => (at % 2 === 0 ? { cycle, bypass: rest[at + 1] } : [])),
  };
}
