// Runs a target's semantics on one instruction, to get its results as expressions over its inputs.

import type { Instr } from '../../machine/instr';
import { isSameOperand, type Operand } from '../../machine/operand';
import type {
  Bits,
  Execution,
  FlaggedOperation,
  Place,
  Semantics,
} from '../../machine/target/rules/semantics';
import { getOrCreate } from '../../support/collections';
import { constant, type Expression, forgetExpressions, undefinedBits, variable } from './expression';
import { widthOf } from './widths';

export type Source =
  | { readonly kind: 'register'; readonly place: Place }
  | { readonly kind: 'symbol'; readonly index: number }
  | { readonly kind: 'load'; readonly address: Expression; readonly width: number };

/** What all instructions of one shape do. Each variable's name is the index of its source. */
export interface Lifted {
  readonly sources: Source[];
  readonly results: Map<Place, Expression>;
  readonly stores: { readonly address: Expression; readonly value: Expression }[];
  condition: Expression | undefined;
  /** True where a flag such as `nsw` makes the results poison. */
  poison: Expression | undefined;
}

const SYMBOLS = /^(global|external-symbol|(fixed-)?stack-object|constant-pool|jump-table)$/;
const REFUSAL = Symbol('the instruction is not as its semantics expects');

let known = new WeakMap<Semantics, Map<string, Lifted | undefined>>();

/** Call it between checks. */
export function limitMemory(): void {
  if (forgetExpressions()) known = new WeakMap();
}

/** The opcode and operands are the instruction's own, or else those of a branch's condition. */
export function lift(
  semantics: Semantics,
  instr: Instr,
  opcode: string,
  operands: readonly Operand[],
): Lifted | undefined {
  const shapes = getOrCreate(known, semantics, () => new Map());
  let shape = instr.flags.length > 0 ? `${opcode} ${instr.flags}` : opcode;
  for (let index = 0; index < operands.length; index++) shape += shapeOf(operands, index);
  return getOrCreate(shapes, shape, () => execute(semantics, opcode, new Lifter(instr, operands)));
}

/** All that a semantics can learn of an operand. */
function shapeOf(operands: readonly Operand[], index: number): string {
  const operand = operands[index];
  if (operand.kind !== 'register')
    return `,${operand.kind === 'immediate' ? operand.value : operand.kind} ${operand.offset || ''} ${operand.targetFlags ?? ''}`;
  const { reg } = operand;
  if (!reg.isVirtual && reg.isNone) return operand.isDef ? '=' : ';';
  return `;${operand.isDef ? '=' : firstReadOf(operands, index)} ${widthOf(operand)} ${reg.isVirtual ? '' : reg.name}`;
}

/** A register that is read twice has one value, even an undefined one. */
function firstReadOf(operands: readonly Operand[], index: number): number {
  const operand = operands[index];
  const isUndef = operand.kind === 'register' && operand.isUndef;
  return operands.findIndex(
    (other) =>
      other.kind === 'register' && other.isUse && other.isUndef === isUndef && isSameOperand(other, operand),
  );
}

function execute({ families }: Semantics, opcode: string, lifter: Lifter): Lifted | undefined {
  const family = families.find(([opcodes]) => opcodes.test(opcode));
  if (!family) return undefined;
  const [opcodes, run] = family;
  try {
    run(lifter, ...(opcodes.exec(opcode) as string[]).slice(1).map((group) => group ?? ''));
    return lifter.lifted;
  } catch (error) {
    if (error === REFUSAL) return undefined;
    throw error;
  }
}

class Lifter implements Execution {
  readonly lifted: Lifted = {
    sources: [],
    results: new Map(),
    stores: [],
    condition: undefined,
    poison: undefined,
  };
  private readonly inputs = new Map<Place, Expression>();
  private undefinedCount = 0;

  constructor(
    private readonly instr: Instr,
    private readonly operands: readonly Operand[],
  ) {}

  constant(value: number | bigint, width: number): Bits {
    return constant(value, width);
  }

  undefined(width: number): Bits {
    return undefinedBits(`${this.undefinedCount++}`, width);
  }

  kindOf(index: number): ReturnType<Execution['kindOf']> {
    const operand = this.operands[index] ?? this.refuse();
    if (operand.kind === 'register')
      return !operand.reg.isVirtual && operand.reg.isNone ? 'absent' : 'register';
    if (operand.kind === 'immediate') return 'immediate';
    return SYMBOLS.test(operand.kind) ? 'symbol' : this.refuse();
  }

  isRegister(index: number, name: string): boolean {
    const operand = this.operands[index];
    return operand?.kind === 'register' && !operand.reg.isVirtual && operand.reg.name === name;
  }

  read(place: Place, width: number): Bits {
    // A stack object can stand where its address would be held.
    if (typeof place === 'number' && this.operands[place]?.kind.endsWith('stack-object'))
      return this.symbol(place).resize(width);
    const whole = this.widthAt(place, false);
    if (whole < width) this.refuse();
    const first = typeof place === 'number' ? firstReadOf(this.operands, place) : place;
    const read = () => this.input({ kind: 'register', place: first }, Math.min(whole, 64));
    return getOrCreate(this.inputs, first, read).slice(0, width);
  }

  immediate(index: number, least: number | bigint, most: number | bigint): bigint {
    const operand = this.operands[index];
    if (operand?.kind !== 'immediate' || operand.targetFlags !== undefined) this.refuse();
    return operand.value >= least && operand.value <= most ? BigInt(operand.value) : this.refuse();
  }

  symbol(index: number, targetFlags?: string): Bits {
    const operand = this.operands[index];
    if (this.kindOf(index) !== 'symbol' || operand.kind === 'register') this.refuse();
    if (operand.targetFlags !== targetFlags) this.refuse();
    return this.input({ kind: 'symbol', index }, 64).plus(operand.offset);
  }

  load(address: Bits, width: number): Bits {
    return this.input({ kind: 'load', address: address as Expression, width }, width);
  }

  write(place: Place, value: Bits): void {
    const width = this.widthAt(place, true);
    // A register of flags need not be filled.
    if (typeof place === 'number' ? width !== value.width : width < value.width) this.refuse();
    this.lifted.results.set(place, value as Expression);
  }

  store(address: Bits, value: Bits): void {
    this.lifted.stores.push({ address: address as Expression, value: value as Expression });
  }

  branchIf(condition: Bits): void {
    this.lifted.condition = condition as Expression;
  }

  flagsConcern(operation: FlaggedOperation, first: Bits, second: Bits): void {
    for (const flag of this.instr.flags) {
      const broken = breaks(flag, operation, first, second);
      if (broken) this.lifted.poison = (this.lifted.poison ?? constant(0, 1)).or(broken);
    }
  }

  refuse(): never {
    throw REFUSAL;
  }

  private input(source: Source, width: number): Expression {
    return variable(`${this.lifted.sources.push(source) - 1}`, width);
  }

  private widthAt(place: Place, isDef: boolean): number {
    if (typeof place === 'string') {
      const { tables } = this.instr.fn.target;
      return widthOf({ reg: tables.register(place), instr: this.instr }) || this.refuse();
    }
    const operand = this.operands[place];
    if (this.kindOf(place) !== 'register' || operand.kind !== 'register') this.refuse();
    return (operand.isDef === isDef && widthOf(operand)) || this.refuse();
  }
}

function breaks(flag: string, operation: FlaggedOperation, first: Bits, second: Bits): Bits | undefined {
  if (operation === 'or') return flag === 'disjoint' ? first.and(second).equals(0).not() : undefined;
  if (operation === 'shift right')
    return flag === 'exact'
      ? first.shiftRight(second, false).shiftLeft(second).equals(first).not()
      : undefined;
  if (flag !== 'nsw' && flag !== 'nuw') return undefined;
  const widen = (value: Bits) => value.resize(2 * first.width, flag === 'nsw');
  const method = ({ add: 'plus', subtract: 'minus', multiply: 'times', 'shift left': 'shiftLeft' } as const)[
    operation
  ];
  return widen(first)
    [method](widen(second))
    .equals(widen(first[method](second)))
    .not();
}
