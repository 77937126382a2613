// Runs instructions on symbolic values as `Machine` does, but gives each result the expression that computes it.

import type { MachineFunction } from '../../machine/function';
import type { Instr } from '../../machine/instr';
import type { AnyValueOperand, Operand } from '../../machine/operand';
import { Trait } from '../../machine/target/opcode';
import type { Operation, Transfer } from '../../machine/target/rules/meaning';
import type { Semantics } from '../../machine/target/rules/semantics';
import { getOrCreate } from '../../support/collections';
import type { Arm, Fork } from '../control';
import { Machine } from '../machine';
import type { Setting } from '../registers';
import { isEffect, isFixed, isOrdered, isUntied, readsThroughUndef } from '../roles';
import { type Segment, Segments } from '../segment';
import { Kind, offset, Term, UNDEFINED, ZERO } from '../term';
import type { Budget } from '../verdict';
import { type Expression, variable } from './expression';
import { type Lifted, lift } from './lift';

/** The operation of a term whose value is known: `variables` stand for the term's arguments. */
export class Computation implements Operation {
  readonly name: string;

  constructor(
    readonly expression: Expression,
    readonly variables: readonly Expression[],
    readonly poison: Expression | undefined,
  ) {
    this.name = `${expression.key} of ${variables.map(({ name }) => name)}`;
  }
}

/** The operation of a term that is a symbol's address. */
export const SYMBOL: Operation = { name: 'symbol' };
/** The label of a load or store that moves just the bytes at its address. */
export const ACCESS_LABEL = /^(load|store) \d+$/;

export interface ArithmeticSetting extends Setting {
  readonly semantics: Semantics;
  /** Whether terms say when they are poison. Proofs do not rely on it, and runs must. */
  readonly tracksPoison: boolean;
}

class ArithmeticMachine extends Machine {
  constructor(private readonly arithmetic: ArithmeticSetting) {
    super(arithmetic);
  }

  protected override compute(instr: Instr, transfer: Transfer | undefined): void {
    const lifted = this.lift(instr);
    if (lifted) this.run(instr, lifted);
    else super.compute(instr, transfer);
  }

  protected override perform(instr: Instr, fork: Fork | undefined, transfer: Transfer | undefined): void {
    if (fork?.condition) {
      super.perform(instr, fork, transfer);
      const { opcode, operands } = fork.condition;
      const lifted = lift(this.arithmetic.semantics, instr, opcode, operands);
      if (lifted?.condition)
        this.effects[this.effects.length - 1].args[0] = this.bind(instr, lifted, operands)(lifted.condition);
      return;
    }
    const lifted = fork || instr.has(Trait.terminator) ? undefined : this.lift(instr);
    const mayTrap = instr.has(Trait.sideEffects) || (isFixed(instr) && !isOrdered(instr));
    if (lifted && !mayTrap) {
      this.run(instr, lifted);
    } else if (lifted && lifted.stores.length === 0 && !isOrdered(instr)) {
      // A division stays an effect, and yet its results are known.
      const results = this.resultsOf(lifted, this.bind(instr, lifted, instr.operands));
      super.perform(instr, fork, transfer);
      this.overwrite(instr, results);
    } else super.perform(instr, fork, transfer);
  }

  private lift(instr: Instr): Lifted | undefined {
    const { operands, opcode } = instr;
    const isOdd = (operand: Operand, at: number) =>
      operand.kind === 'register' ? isUntied(operand, at) : operand.kind === 'register-mask';
    if (instr.bundled.length > 0 || readsThroughUndef(instr) || operands.some(isOdd)) return undefined;
    return lift(this.arithmetic.semantics, instr, opcode.name, operands);
  }

  private run(instr: Instr, lifted: Lifted): void {
    const termOf = this.bind(instr, lifted, instr.operands);
    const results = this.resultsOf(lifted, termOf);
    for (const { address, value } of lifted.stores)
      this.addEffect(instr, `store ${value.width}`, value.width, [termOf(address), termOf(value)]);
    // Whatever else it writes is an unknown value, which equals no other.
    this.define(instr, new Term(Kind.late, instr.opcode.name, undefined, instr), results.get(0));
    this.overwrite(instr, results);
  }

  private resultsOf({ results }: Lifted, termOf: (value: Expression) => Term): Map<number | string, Term> {
    return new Map(Array.from(results, ([place, value]) => [place, termOf(value)]));
  }

  private overwrite(instr: Instr, results: ReadonlyMap<number | string, Term>): void {
    const { registers, arithmetic } = this;
    for (const [place, value] of results) {
      if (typeof place === 'string') registers.write(arithmetic.target.tables.register(place), value);
      else if (place > 0) registers.assign(instr.registerAt(place), value);
    }
  }

  private addEffect(instr: Instr, label: string, width: number, args: Term[]): void {
    const sources = ['the address', 'the value'].slice(0, args.length);
    this.effects.push({ label, args, sources, instr, position: this.effects.length, bytes: width / 8 });
  }

  /** Reads the instruction's inputs, and returns what makes terms of its expressions. */
  private bind(instr: Instr, lifted: Lifted, operands: readonly Operand[]): (value: Expression) => Term {
    const { names, target, tracksPoison } = this.arithmetic;
    const inputs: Term[] = [];
    const termOf = (value: Expression, poison?: Expression): Term => {
      const variables = [...new Set([...value.variables, ...(poison?.variables ?? [])])];
      const args = variables.map(({ name }) => inputs[Number(name)]);
      const constant = poison ? undefined : addendOf(value);
      if (constant !== undefined) return offset(args[0] ?? ZERO, constant, instr);
      const computation = new Computation(value, variables, poison);
      const term = new Term(Kind.apply, computation.name, args, instr);
      term.operation = computation;
      return term;
    };
    for (const source of lifted.sources) {
      if (source.kind === 'load') inputs.push(this.load(instr, termOf(source.address), source.width));
      else if (source.kind === 'symbol') {
        const bare = { ...(operands[source.index] as AnyValueOperand), offset: 0, targetFlags: undefined };
        const symbol = new Term(Kind.apply, names.of(bare));
        symbol.operation = SYMBOL;
        inputs.push(symbol);
      } else if (typeof source.place === 'number')
        inputs.push(this.registers.valueOf(operands[source.place]));
      else {
        const reg = target.tables.register(source.place);
        const isUndef = instr.uses.some((use) => use.isImplicit && use.isUndef && use.reg === reg);
        inputs.push(isUndef ? UNDEFINED : this.registers.read(reg));
      }
    }
    const addresses = lifted.stores.map(({ address }) => address);
    return (value) => termOf(value, tracksPoison && !addresses.includes(value) ? lifted.poison : undefined);
  }

  private load(instr: Instr, address: Term, width: number): Term {
    const label = `load ${width}`;
    const position = this.effects.length;
    if (isOrdered(instr)) {
      this.addEffect(instr, label, width, [address]);
      const outcome = new Term(Kind.outcome, label, undefined, instr);
      outcome.amount = position;
      return outcome;
    }
    const load = new Term(Kind.load, label, [address], instr);
    load.access = { instr, position, bytes: width / 8 };
    this.loads.push(load);
    return load;
  }
}

/** The constant that it adds to its one input, or to none. The rules for memory look for addresses of this form. */
function addendOf({ operator, width, args, numbers }: Expression): number | undefined {
  if (operator === 'variable') return 0;
  const isSum =
    operator === 'sum' && args.length === 1 && args[0].operator === 'variable' && numbers[0] === 1n;
  if (width !== 64 || !(isSum || operator === 'constant')) return undefined;
  const addend = Number(BigInt.asIntN(64, numbers[args.length]));
  return Math.abs(addend) <= 2 ** 32 ? addend : undefined;
}

/** A machine that has run just this instruction, if its results depend only on virtual registers. */
export function definitionBy(instr: Instr, setting: ArithmeticSetting): Machine | undefined {
  const isPure = !instr.isPhi && !instr.mayLoad && !isEffect(instr) && !instr.bundleHead;
  if (!isPure || instr.uses.some(({ reg }) => !reg.isVirtual && !reg.isNone && !reg.isConstant))
    return undefined;
  if (instr.opcode.implicitUses.length > 0) return undefined;
  const machine = new ArithmeticMachine(setting);
  machine.execute(instr, undefined);
  return machine;
}

export class ArithmeticSegments extends Segments {
  private readonly inverted = new Map<Fork, Fork>();
  private readonly invertedSegments = new Map<Segment, Segment>();

  constructor(
    fn: MachineFunction,
    readonly arithmetic: ArithmeticSetting,
    budget: Budget,
  ) {
    super(fn, arithmetic, budget);
  }

  protected override createMachine(): Machine {
    return new ArithmeticMachine(this.arithmetic);
  }

  /** From now on the branch tests the opposite, and its arms have changed places. Returns whether that is new. */
  invert({ fork }: Segment): boolean {
    if (!fork || this.inverted.has(fork)) return false;
    const [taken, other] = ['true', 'false'].map((name) => fork.arms.get(name) as Arm);
    const opposite = {
      ...fork,
      arms: new Map([
        ['true', other],
        ['false', taken],
      ]),
    };
    // No branch is inverted twice.
    this.inverted.set(fork, opposite).set(opposite, opposite);
    return true;
  }

  override from(arm: Arm): Segment {
    const segment = super.from(arm);
    const fork = segment.fork && this.inverted.get(segment.fork);
    if (!fork) return segment;
    return getOrCreate(this.invertedSegments, segment, ({ effects }) => {
      const branch = effects[effects.length - 1];
      const test = variable('0', 1);
      const opposite = new Term(Kind.apply, 'not', [branch.args[0]], branch.args[0].instr);
      opposite.operation = new Computation(test.not(), [test], undefined);
      return {
        ...segment,
        fork,
        effects: effects.with(-1, { ...branch, args: branch.args.with(0, opposite) }),
      };
    });
  }
}
