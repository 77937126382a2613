// Rewrites that give most spellings of a value one form, so that the solver is seldom needed.

import { NONE } from '../../support/collections';
import { constant, type Expression, type Operator, share } from './expression';

/** Beyond these an expression is left as it is, which keeps each rewrite cheap. */
const MOST_ARGUMENTS = 16;
const MOST_DEPTH = 12;

export function normalize(
  operator: Operator,
  width: number,
  args: readonly Expression[],
  numbers: readonly bigint[] = NONE,
): Expression {
  if (args.every((arg) => arg.operator === 'constant'))
    return constant(calculate(operator, width, args, numbers), width);
  return rewrite(operator, width, args, numbers) ?? share(operator, width, args, numbers);
}

function calculate(
  operator: Operator,
  width: number,
  args: readonly Expression[],
  numbers: readonly bigint[],
): bigint {
  const values = args.map((arg) => arg.numbers[0]);
  const [first, second] = values;
  const signed = (at: number) => BigInt.asIntN(args[at].width, values[at]);
  switch (operator) {
    case 'sum':
      return values.reduce((sum, value, at) => sum + value * numbers[at], numbers[values.length]);
    case 'bvmul':
      return first * second;
    case 'bvudiv':
      return second === 0n ? -1n : first / second;
    case 'bvsdiv':
      return second === 0n ? (signed(0) < 0n ? 1n : -1n) : signed(0) / signed(1);
    case 'bvand':
      return values.reduce((result, value) => result & value);
    case 'bvor':
      return values.reduce((result, value) => result | value);
    case 'bvxor':
      return values.reduce((result, value) => result ^ value);
    case 'bvshl':
      return second < width ? first << second : 0n;
    case 'bvlshr':
      return first >> second;
    case 'bvashr':
      return signed(0) >> second;
    case 'bvult':
      return BigInt(first < second);
    case 'bvslt':
      return BigInt(signed(0) < signed(1));
    case 'is zero':
      return BigInt(first === 0n);
    case 'select':
      return values[first ? 1 : 2];
    case 'slice':
      return first >> numbers[0];
    case 'concat':
      return (first << BigInt(args[1].width)) | second;
    default:
      return signed(0);
  }
}

function rewrite(
  operator: Operator,
  width: number,
  args: readonly Expression[],
  numbers: readonly bigint[],
): Expression | undefined {
  const [first, second, third] = args;
  switch (operator) {
    case 'sum':
      return sum(width, args, numbers);
    case 'bvmul':
      if (first.value !== undefined) return sum(width, [second], [first.value, 0n]);
      if (second.value !== undefined) return sum(width, [first], [second.value, 0n]);
      return share(operator, width, args.toSorted(byHash));
    case 'bvudiv': {
      const power = exponentOf(second.value);
      return power === undefined ? undefined : first.shiftRight(power, false);
    }
    case 'bvand':
    case 'bvor':
    case 'bvxor':
      return bitwise(operator, width, args);
    case 'bvshl':
    case 'bvlshr':
    case 'bvashr':
      return second.value === undefined ? undefined : shift(operator, first, Number(second.value));
    case 'bvult':
    case 'bvslt':
      return lessThan(first, second, operator === 'bvslt');
    case 'is zero':
      return isZero(first);
    case 'select':
      if (first.value !== undefined) return first.value ? second : third;
      if (second.isSame(third)) return second;
      if (isNegation(first)) return first.not().select(third, second);
      if (second.value === 1n && third.value === 0n) return first.resize(width);
      return second.value === 0n && third.value === 1n ? first.not().resize(width) : undefined;
    case 'slice':
      return slice(first, Number(numbers[0]), width);
    case 'concat':
      return concat(first, second);
    case 'sign extend':
      if (first.operator === 'sign extend') return first.args[0].resize(width, true);
      return zeroExtended(first)?.resize(width);
    default:
      return undefined;
  }
}

const byHash = (first: Expression, second: Expression) => first.hash - second.hash;
const onesOf = (width: number) => (1n << BigInt(width)) - 1n;
const isNegation = ({ operator, args }: Expression) =>
  operator === 'bvxor' && args[args.length - 1].value !== undefined;

function exponentOf(value: bigint | undefined): number | undefined {
  return value && (value & (value - 1n)) === 0n ? value.toString(2).length - 1 : undefined;
}

function zeroExtended({ operator, args }: Expression): Expression | undefined {
  return operator === 'concat' && args[0].value === 0n ? args[1] : undefined;
}

/** Collects like terms. Products with constants and left shifts come here too. */
function sum(width: number, args: readonly Expression[], numbers: readonly bigint[]): Expression {
  const factors = new Map<Expression, bigint>();
  let rest = numbers[args.length];
  const add = (term: Expression, factor: bigint) => {
    if (term.value !== undefined) rest += factor * term.value;
    else if (term.operator === 'sum' && term.args.length < MOST_ARGUMENTS) {
      for (const [at, inner] of term.args.entries()) add(inner, factor * term.numbers[at]);
      rest += factor * term.numbers[term.args.length];
    } else factors.set(term, BigInt.asUintN(width, factor + (factors.get(term) ?? 0n)));
  };
  for (const [at, arg] of args.entries()) add(arg, numbers[at]);
  rest = BigInt.asUintN(width, rest);
  const terms = [...factors.keys()].filter((term) => factors.get(term)).sort(byHash);
  if (terms.length === 0) return constant(rest, width);
  if (terms.length === 1 && rest === 0n && factors.get(terms[0]) === 1n) return terms[0];
  return share('sum', width, terms, [...terms.map((term) => factors.get(term) as bigint), rest]);
}

function bitwise(operator: Operator, width: number, args: readonly Expression[]): Expression {
  const ones = onesOf(width);
  const neutral = operator === 'bvand' ? ones : 0n;
  const flat = args.flatMap((arg) =>
    arg.operator === operator && arg.args.length < MOST_ARGUMENTS ? arg.args : arg,
  );
  const mask = normalize(operator, width, [
    constant(neutral, width),
    ...flat.filter((arg) => arg.value !== undefined),
  ]);
  const found = new Set<Expression>();
  for (const arg of flat)
    if (arg.value === undefined && !(operator === 'bvxor' && found.delete(arg))) found.add(arg);
  const terms = [...found].sort(byHash);
  if (terms.length === 0 || (operator !== 'bvxor' && mask.value === (ones ^ neutral))) return mask;
  if (mask.value === neutral) {
    if (terms.length === 1) return terms[0];
    return (operator === 'bvor' && orEqual(terms)) || share(operator, width, terms);
  }
  const kept = operator === 'bvand' ? exponentOf((mask.value as bigint) + 1n) : undefined;
  if (kept) return normalize(operator, width, terms).slice(0, kept).resize(width);
  return share(operator, width, [...terms, mask]);
}

/** Flags spell `a <= b` as `a < b` or `a == b`. */
function orEqual(terms: readonly Expression[]): Expression | undefined {
  const less = terms.find(({ operator }) => operator === 'bvult' || operator === 'bvslt');
  if (!less || terms.length !== 2 || !terms.includes(less.args[0].equals(less.args[1]))) return undefined;
  return less.args[1].lessThan(less.args[0], less.operator === 'bvslt').not();
}

function shift(operator: Operator, value: Expression, count: number): Expression {
  const { width } = value;
  if (count >= width) return operator === 'bvashr' ? value.sign().resize(width, true) : constant(0, width);
  if (operator === 'bvshl') return value.times(1n << BigInt(count));
  return value.slice(count, width - count).resize(width, operator === 'bvashr');
}

/** A constant goes on the right. */
function lessThan(first: Expression, second: Expression, isSigned: boolean): Expression | undefined {
  if (first === second) return constant(0, 1);
  if (first.value !== undefined) {
    const isGreatest = first.value === onesOf(first.width - Number(isSigned));
    return isGreatest ? constant(0, 1) : second.lessThan(first.plus(1), isSigned).not();
  }
  if (second.value === 0n) return isSigned ? first.sign() : constant(0, 1);
  return second.value === 1n && !isSigned ? first.equals(0) : undefined;
}

function isZero(value: Expression): Expression | undefined {
  const { operator, args } = value;
  if (value.width === 1) return value.not();
  const narrow = operator === 'sign extend' ? args[0] : zeroExtended(value);
  if (narrow) return narrow.equals(0);
  if (operator === 'bvxor' && args.length === 2) return args[0].equals(args[1]);
  const tested = operator === 'bvand' && args.length === 2 ? exponentOf(args[1].value) : undefined;
  if (tested !== undefined) return args[0].bit(tested).not();
  // Of `a - b` and `b - a`, the one whose first factor is less.
  const isNegative = operator === 'sum' && value.numbers[0] > 1n << BigInt(value.width - 1);
  return isNegative ? value.negated().equals(0) : undefined;
}

function slice(value: Expression, low: number, width: number): Expression | undefined {
  const { operator, args, numbers } = value;
  const [first, second] = args;
  if (operator === 'slice') return first.slice(low + Number(numbers[0]), width);
  if (operator === 'concat') {
    if (low >= second.width) return first.slice(low - second.width, width);
    if (low + width <= second.width) return second.slice(low, width);
    return first.slice(0, low + width - second.width).concat(second.slice(low, second.width - low));
  }
  if (operator === 'sign extend') {
    const start = Math.min(low, first.width - 1);
    return first.slice(start, first.width - start).resize(width, true);
  }
  const shifted = operator === 'sum' && args.length === 1 && !numbers[1] && exponentOf(numbers[0]);
  if (shifted && low >= shifted) return first.slice(low - shifted, width);
  if (value.depth > MOST_DEPTH) return undefined;
  const cut = (arg: Expression) => arg.slice(low, width);
  if (operator === 'select') return first.select(cut(second), cut(args[2]));
  // Low bits of sums and products depend only on low bits.
  const isLocal =
    /^bv(and|x?or)$/.test(operator) || (low === 0 && (operator === 'sum' || operator === 'bvmul'));
  return isLocal ? normalize(operator, width, args.map(cut), numbers) : undefined;
}

function concat(high: Expression, low: Expression): Expression | undefined {
  if (high.operator === 'concat') return high.args[0].concat(high.args[1].concat(low));
  const next = low.operator === 'concat' ? low.args[0] : low;
  const areAdjacent =
    high.operator === 'slice' &&
    next.operator === 'slice' &&
    high.args[0] === next.args[0] &&
    high.numbers[0] === next.numbers[0] + BigInt(next.width);
  const joined = areAdjacent
    ? high.args[0].slice(Number(next.numbers[0]), high.width + next.width)
    : high.value !== undefined && next.value !== undefined && high.concat(next);
  if (!joined) return undefined;
  return next === low ? joined : joined.concat(low.args[1]);
}
