// The value of a term as a bit vector, given those of its arguments.

import type { PhysicalRegister, SubRegisterIndex } from '../../machine/target/registers';
import type { Target } from '../../machine/target/target';
import { UPPER } from '../parts';
import type { Segment } from '../segment';
import { Kind, type Term, ZERO } from '../term';
import type { Budget } from '../verdict';
import { constant, type Expression } from './expression';
import { ACCESS_LABEL, Computation } from './machine';
import { registerWidth } from './widths';

/** Gives bits that may be anything. `isPromised` says that the architecture, and not just MIR, leaves them so. */
export type Undefined = (width: number, isPromised: boolean) => Expression;

/** Undefined where the term does not say. */
export function termWidth(term: Term, { tables }: Target): number | undefined {
  if (term.operation instanceof Computation) return term.operation.expression.width;
  if (ACCESS_LABEL.test(term.label)) return Number(term.label.slice('load '.length));
  if (term.kind === Kind.offset) return 64;
  if (term.kind === Kind.part) return rangeOf(term.index as SubRegisterIndex, term.shape, { tables })?.width;
  const reg = term.reg ?? term.shape;
  return (reg && registerWidth(reg, tables)) || undefined;
}

function rangeOf(
  index: SubRegisterIndex,
  shape: PhysicalRegister | undefined,
  { tables }: Pick<Target, 'tables'>,
): { low: number; width: number } | undefined {
  const whole = shape && registerWidth(shape, tables);
  if (!whole || whole > 64) return undefined;
  const low =
    index === UPPER
      ? Math.max(...[...shape.parts.keys()].map((part) => part.offset + part.bits))
      : index.offset;
  const width = index === UPPER ? whole - low : index.bits;
  return low >= 0 && width > 0 && low + width <= whole ? { low, width } : undefined;
}

/** Whether the term only moves bits, or is a constant. */
export function isWiring(term: Term, target: Target): boolean {
  if (term === ZERO || term.kind === Kind.undefined || term.kind === Kind.offset) return true;
  if (term.operation instanceof Computation) return term.args.length === 0;
  const indices = term.index ? [term.index] : term.indices;
  return indices.length > 0 && indices.every((index) => rangeOf(index, term.shape, target));
}

export function isComputable(term: Term, target: Target): boolean {
  return term.operation instanceof Computation || isWiring(term, target);
}

export function fit(value: Expression, width: number, anything: Undefined): Expression {
  return width <= value.width ? value.slice(0, width) : anything(width - value.width, false).concat(value);
}

/** An expression of the term's computation, applied to the values of the term's arguments. */
export function instantiate(
  expression: Expression,
  { variables }: Computation,
  args: readonly Expression[],
  anything: Undefined,
): Expression {
  return expression.substitute((leaf) =>
    leaf.operator === 'undefined'
      ? anything(leaf.width, true)
      : fit(args[variables.indexOf(leaf)], leaf.width, anything),
  );
}

/** The term must be computable. */
export function compute(
  term: Term,
  args: readonly Expression[],
  target: Target,
  anything: Undefined,
): Expression {
  const { operation, shape } = term;
  if (operation instanceof Computation) return instantiate(operation.expression, operation, args, anything);
  if (term === ZERO) return constant(0, 64);
  if (term.kind === Kind.undefined) return anything(64, false);
  if (term.kind === Kind.offset) return fit(args[0], 64, anything).plus(term.amount);
  const range = (index: SubRegisterIndex) => rangeOf(index, shape, target) as { low: number; width: number };
  if (term.kind === Kind.part) {
    const { low, width } = range(term.index as SubRegisterIndex);
    return fit(args[0], low + width, anything).slice(low, width);
  }
  const width = termWidth(term, target) as number;
  let whole =
    term.kind === Kind.widen
      ? constant(0, width)
      : term.kind === Kind.insert
        ? fit(args[1], width, anything)
        : anything(width, false);
  for (const [at, index] of (term.index ? [term.index] : term.indices).entries()) {
    const { low, width: partWidth } = range(index);
    const top = low + partWidth;
    let filled = fit(args[at], partWidth, anything);
    if (low > 0) filled = filled.concat(whole.slice(0, low));
    whole = top < width ? whole.slice(top, width - top).concat(filled) : filled;
  }
  return whole;
}

/** One execution of a segment, on a path from the entry. */
export class Visit {
  readonly values = new Map<Term, Expression>();
  /** For an input of the next visit, its term at the end of this one. */
  readonly ends = new Map<Term, Term>();
  readonly number: number;

  constructor(
    readonly segment: Segment,
    readonly previous: Visit | undefined,
  ) {
    this.number = previous ? previous.number + 1 : 0;
  }
}

/** Works out terms along a path, and only those that are asked for. */
export abstract class Evaluator {
  constructor(
    protected readonly target: Target,
    protected readonly budget: Budget,
  ) {}

  /** The value of a term that is not computable. An input is one of the function's entry. */
  protected abstract unknown(visit: Visit, term: Term, args: readonly Expression[]): Expression;
  protected abstract anything(width: number, isPromised: boolean): Expression;

  protected computed(term: Term, args: readonly Expression[]): Expression {
    return compute(term, args, this.target, (width, isPromised) => this.anything(width, isPromised));
  }

  /** Terms can be as deep as a path is long, so this does not recurse. */
  valueOf(last: Visit, root: Term): Expression {
    for (const pending: [Visit, Term][] = [[last, root]]; pending.length > 0; ) {
      this.budget.spend(1);
      const [visit, term] = pending[pending.length - 1];
      const { values, previous } = visit;
      if (values.has(term)) {
        pending.pop();
      } else if (term.reg && previous) {
        const earlier = previous.ends.get(term) ?? previous.segment.registers.read(term.reg);
        previous.ends.set(term, earlier);
        const value = previous.values.get(earlier);
        if (value) values.set(term, value);
        else pending.push([previous, earlier]);
      } else if (term.args.every((arg) => values.has(arg))) {
        const args = term.args.map((arg) => values.get(arg) as Expression);
        values.set(
          term,
          isComputable(term, this.target) ? this.computed(term, args) : this.unknown(visit, term, args),
        );
      } else for (const arg of term.args) if (!values.has(arg)) pending.push([visit, arg]);
    }
    return last.values.get(root) as Expression;
  }
}
