import type { MachineFunction } from '../../function';
import type { Instr } from '../../instr';
import type { Operand } from '../../operand';
import type { AccessRange } from '../accesses';
import type { PhysicalRegister, SubRegisterIndex } from '../registers';
import type { Copy } from './instrs';
import type { Semantics } from './semantics';

/** A function of its inputs. Operations of one name are the same function. */
export interface Operation {
  readonly name: string;
  /** Whether its first two inputs can change places. */
  readonly commutes?: boolean;
  /** For each of the first two inputs, the result when that one is zero. */
  readonly whenZero?: readonly (Shortcut | undefined)[];
  /** The result when the first two inputs are equal. */
  readonly whenEqual?: Shortcut;
}

export type Shortcut = (otherInput: Formula) => Formula;

/** A value, in terms of an instruction's operands. A number is that constant. */
export type Formula =
  | Operand
  | number
  | { readonly kind: 'apply'; readonly operation: Operation; readonly to: readonly Formula[] }
  | { readonly kind: 'plus'; readonly to: Formula; readonly constant: number }
  /** A sub-register of a value; or the register of which the value is that part, the rest being zero. */
  | { readonly kind: 'part' | 'widen'; readonly of: Formula; readonly index: SubRegisterIndex };

/** A load into the instruction's first operand, or a store of it. */
export interface Transfer {
  /** The same for all addressing modes of one load or store. */
  readonly name: string;
  readonly address: Formula;
  readonly bytes: number;
}

/**
 * What `check` knows of instructions beyond their tables. Each rule lets it see that two spellings mean
 * the same; without them, an opcode equals only itself.
 */
export interface MeaningRules {
  /** Whether the first two registers that it reads can change places, with no other change. */
  commutes(opcode: string): boolean;
  /** An instruction's first result, or a branch's condition. `inputs` are the operands after the results. */
  formula(opcode: string, inputs: readonly Operand[], instr: Instr): Formula | undefined;
  /** The move that an exchange of two registers makes, if one of them holds nothing before it. */
  exchangeAsMove(instr: Instr): Copy | undefined;
  /** What its integer instructions compute, for proofs and counterexamples. Return the same object each time. */
  semantics(fn: MachineFunction): Semantics | undefined;
  transfer(instr: Instr): Transfer | undefined;
  /** The bytes touched by an access that is no `transfer`. */
  range(instr: Instr): AccessRange | undefined;
  /** Whether it changes nothing but timing, whatever its tables say. */
  isHint(instr: Instr): boolean;
  /** Whether it reads or writes state that neither its operands nor its tables mention. */
  hasHiddenState(instr: Instr): boolean;
  /** Whether a return leaves the caller nothing in this register, though the convention lists it as saved. */
  discards(instr: Instr, reg: PhysicalRegister): boolean;
  isZero(reg: PhysicalRegister): boolean;
  /** Whether a write to a part of this register sets the rest too, though the rest has units of its own. */
  isWrittenWhole(reg: PhysicalRegister): boolean;
  /**
   * Whether one register may be written in parts by several instructions, of which only the last defines
   * it implicitly. If not, such a definition says that the other parts are undefined, unless they are read.
   */
  readonly buildsRegistersInParts: boolean;
  /** Pairs of sub-register indices that name the same bits, each in other registers. */
  readonly twinParts: readonly (readonly [string, string])[];
}

export const opaqueMeaningRules: MeaningRules = {
  commutes: () => false,
  formula: () => undefined,
  exchangeAsMove: () => undefined,
  semantics: () => undefined,
  transfer: () => undefined,
  range: () => undefined,
  isHint: () => false,
  hasHiddenState: () => false,
  discards: () => false,
  isZero: () => false,
  isWrittenWhole: () => false,
  buildsRegistersInParts: true,
  twinParts: [],
};

export function formulaOf(operation: Operation | string, ...to: Formula[]): Formula {
  return { kind: 'apply', operation: typeof operation === 'string' ? { name: operation } : operation, to };
}

/**
 * Undefined unless the operand is an immediate from `least` to `most`. Give the range that the encoding
 * holds: beyond it, the assembler may drop bits without a word.
 */
export function plusImmediate(
  to: Formula,
  operand: Operand | undefined,
  [least, most]: readonly [number, number],
  scale = 1,
): Formula | undefined {
  if (operand?.kind !== 'immediate' || operand.value < least || operand.value > most) return undefined;
  return { kind: 'plus', to, constant: Number(operand.value) * scale };
}
