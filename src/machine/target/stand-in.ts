import { BitSet } from '../../support/bit-set';
import { getOrCreate, NONE } from '../../support/collections';
import { type Opcode, TRAITS_BY_NAME, Trait } from './opcode';
import { PhysicalRegister, RegisterClass, RegisterMask, type SubRegisterIndex } from './registers';
import { defaultRules } from './rules';
import { architectureOf, Subtarget } from './subtarget';
import type { ModeData, RegisterRow, TableData } from './table-format';
import { Tables } from './tables';
import type { Target } from './target';

/** More than any target has. Past it, names are unknown, so that looking one up stays quick. */
const MAX_NAMES = 100_000;

const registerRow = (name: string): RegisterRow => [name, 0, 0, 0, 0, 0, 0];

const EMPTY_TABLES = {
  llvm: '',
  registerCount: 1,
  unitCount: 0,
  subRegisters: [],
  classes: [],
  banks: [],
  masks: {},
  pressureSets: [],
  operandFlags: [],
  memoryFlags: [],
  targetIndices: [],
  features: [],
  cpus: {},
  modes: [{ name: '', features: '' } as ModeData],
  find: (kind: string) => (kind === 'r' ? [registerRow('noreg')] : ''),
} as TableData;

/**
 * The tables of a target that has no plugin. They take every name on trust and know nothing else
 * about it, which is enough to read a file and print it, but not to run a pass.
 */
export class StandInTables extends Tables {
  private readonly invented = new Map<string, unknown>();

  constructor() {
    super(EMPTY_TABLES, 0);
  }

  override findOpcode(name: string): Opcode | undefined {
    return this.invent('opcode', name, (id) => ({
      id,
      name,
      traits: Trait.variadic | (TRAITS_BY_NAME.get(name) ?? 0),
      defCount: 0,
      operands: NONE,
      implicitDefs: NONE,
      implicitUses: NONE,
      targetFlags: 0n,
      size: 0,
      schedulingClass: 0,
    }));
  }

  override findRegister(name: string): PhysicalRegister | undefined {
    if (name === this.noRegister.name) return this.noRegister;
    return this.invent('register', name, (id) => new PhysicalRegister(this, id, registerRow(name)));
  }

  /** A register bank passes for a class. */
  override findClass(name: string): RegisterClass | undefined {
    if (name === '_') return undefined;
    return this.invent('class', name, (id) => new RegisterClass(this, id, [name, '', '', true, 1, 1, '']));
  }

  override findSubRegister(name: string): SubRegisterIndex | undefined {
    return this.invent('part', name, (id) => ({ id, name, offset: 0, bits: 0, laneMask: 0n }));
  }

  /** For a word that can be no other operand. */
  inventMask(name: string): RegisterMask | undefined {
    return this.invent('mask', name, () => new RegisterMask(name, new BitSet(0)));
  }

  private invent<Item>(kind: string, name: string, create: (id: number) => Item): Item | undefined {
    const { invented } = this;
    if (!/^\w/.test(name) || invented.size > MAX_NAMES) return undefined;
    return getOrCreate(invented, `${kind} ${name}`, () => create(invented.size + 1)) as Item;
  }
}

export function standInTarget(triple: string): Target {
  const subtarget = new Subtarget(EMPTY_TABLES, { triple, cpu: '', features: '' });
  return { name: architectureOf(triple), subtarget, tables: new StandInTables(), ...defaultRules };
}

export function isStandIn(target: Target): boolean {
  return target.tables instanceof StandInTables;
}
