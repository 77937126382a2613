import { RegisterFlag } from '../../machine/operand';
import type { Opcode } from '../../machine/target/opcode';
import type {
  PhysicalRegister,
  RegisterClass,
  RegisterMask,
  SubRegisterIndex,
} from '../../machine/target/registers';
import type { Tables } from '../../machine/target/tables';
import { getOrCreate } from '../../support/collections';
import { NameTable } from './name-table';

const REGISTER_FLAGS = new Map<string, number>([
  ['implicit', RegisterFlag.implicit],
  ['implicit-def', RegisterFlag.implicit | RegisterFlag.def],
  ['def', RegisterFlag.def],
  ['dead', RegisterFlag.dead],
  ['killed', RegisterFlag.kill],
  ['undef', RegisterFlag.undef],
  ['internal', RegisterFlag.internal],
  ['early-clobber', RegisterFlag.earlyClobber],
  ['debug-use', RegisterFlag.debugUse],
  ['renamable', RegisterFlag.renamable],
]);

const INSTR_FLAGS = new Set(
  `frame-setup frame-destroy nnan ninf nsz arcp contract afn reassoc nuw nsw nusw exact nneg disjoint
   samesign inbounds nofpexcept nomerge unpredictable noconvergent`.split(/\s+/),
);

/** The keywords that end an instruction's operands. */
const TRAILERS = new Set(
  `pre-instr-symbol post-instr-symbol heap-alloc-marker pcsections mmra cfi-type deactivation-symbol
   debug-instr-number debug-location`.split(/\s+/),
);

/** The names that may stand at each point of an instruction, for one target. */
export class Vocabulary {
  private static readonly known = new WeakMap<Tables, Vocabulary>();

  static of(tables: Tables): Vocabulary {
    return getOrCreate(Vocabulary.known, tables, () => new Vocabulary(tables));
  }

  /** What an instruction or its opcode can start with: a register flag, an instruction flag or the opcode. */
  readonly instrStarts: NameTable<number | string | Opcode>;
  /** What an operand can start with: a register flag, a trailer's keyword or a register mask. */
  readonly operandStarts: NameTable<number | string | RegisterMask>;
  readonly registers: NameTable<PhysicalRegister>;
  /** A register class, or the name of a register bank. */
  readonly classes: NameTable<RegisterClass | string>;
  readonly subRegisters: NameTable<SubRegisterIndex>;

  private constructor(readonly tables: Tables) {
    this.instrStarts = new NameTable(
      (name) => REGISTER_FLAGS.get(name) ?? (INSTR_FLAGS.has(name) ? name : tables.findOpcode(name)),
    );
    this.operandStarts = new NameTable(
      (name) => REGISTER_FLAGS.get(name) ?? (TRAILERS.has(name) ? name : tables.findMask(name)),
    );
    this.registers = new NameTable((name) => tables.findRegister(name));
    this.classes = new NameTable((name) => this.findClassOrBank(name));
    this.subRegisters = new NameTable((name) => tables.findSubRegister(name));
  }

  findClassOrBank(name: string): RegisterClass | string | undefined {
    return (
      this.tables.findClass(name) ??
      (name === '_' || this.tables.data.banks.includes(name) ? name : undefined)
    );
  }
}
