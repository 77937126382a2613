import type { PhysicalRegister, RegisterClass } from './registers';

/** What an opcode does, as bits. */
export enum Trait {
  /** A GlobalISel opcode, not yet selected. */
  generic = 1 << 0,
  variadic = 1 << 1,
  pseudo = 1 << 2,
  /** Produces no machine code. */
  meta = 1 << 3,
  return = 1 << 4,
  scopeReturn = 1 << 5,
  call = 1 << 6,
  /** Control never reaches the next instruction. */
  barrier = 1 << 7,
  terminator = 1 << 8,
  branch = 1 << 9,
  indirectBranch = 1 << 10,
  compare = 1 << 11,
  moveImmediate = 1 << 12,
  moveRegister = 1 << 13,
  load = 1 << 14,
  store = 1 << 15,
  floatException = 1 << 16,
  predicable = 1 << 17,
  notDuplicable = 1 << 18,
  sideEffects = 1 << 19,
  commutable = 1 << 20,
  rematerializable = 1 << 21,
  /** Costs no more than a move. */
  cheap = 1 << 22,
  /** Its source registers have constraints beyond their classes, so they cannot be renamed. */
  fixedSources = 1 << 23,
  fixedResults = 1 << 24,
  convergent = 1 << 25,
  debug = 1 << 26,
  phi = 1 << 27,
  /** A label or CFI directive, whose meaning is its address. */
  position = 1 << 28,
  inlineAsm = 1 << 29,
  /** The target-independent `COPY`. */
  copy = 1 << 30,
}

/** LLVM knows these target-independent opcodes by number, not by a flag. */
export const TRAITS_BY_NAME: ReadonlyMap<string, Trait> = new Map([
  ...['DBG_VALUE', 'DBG_VALUE_LIST', 'DBG_INSTR_REF', 'DBG_PHI', 'DBG_LABEL'].map(
    (name) => [name, Trait.debug] as const,
  ),
  ...['EH_LABEL', 'GC_LABEL', 'ANNOTATION_LABEL', 'CFI_INSTRUCTION'].map(
    (name) => [name, Trait.position] as const,
  ),
  ['COPY', Trait.copy],
  ['PHI', Trait.phi],
  ['G_PHI', Trait.phi],
  ['INLINEASM', Trait.inlineAsm],
  ['INLINEASM_BR', Trait.inlineAsm],
]);

/** What an opcode requires of one explicit operand. */
export interface OperandConstraint {
  /** LLVM's `MCOI::OperandType`, or a target's extension of it. */
  readonly type: number;
  readonly regClass: RegisterClass | undefined;
  /** For a use, the index of the definition that must get the same register; otherwise -1. */
  readonly tiedTo: number;
  readonly isPredicate: boolean;
  readonly isOptionalDef: boolean;
  readonly isEarlyClobber: boolean;
}

export interface Opcode {
  readonly id: number;
  readonly name: string;
  /** A union of `Trait` bits. */
  readonly traits: number;
  readonly defCount: number;
  readonly operands: readonly OperandConstraint[];
  readonly implicitDefs: readonly PhysicalRegister[];
  readonly implicitUses: readonly PhysicalRegister[];
  /** LLVM's `TSFlags`, whose layout each target defines. */
  readonly targetFlags: bigint;
  /** In bytes; 0 where the encoding varies. */
  readonly size: number;
  /** Opcodes of one class have the same timing on every CPU. */
  readonly schedulingClass: number;
}
