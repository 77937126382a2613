// Bit-vector expressions. Equal ones are one object, and each is built in normal form.

import type { Bits, BitsLike } from '../../machine/target/rules/semantics';
import { getOrCreate, NONE } from '../../support/collections';
import { normalize } from './normal-forms';

/** Those that begin with `bv` are SMT-LIB's. */
export type Operator =
  | 'constant'
  | 'variable'
  | 'undefined'
  /** `numbers` has a factor for each argument, and then a constant. */
  | 'sum'
  | 'bvmul'
  | 'bvudiv'
  | 'bvsdiv'
  | 'bvand'
  | 'bvor'
  | 'bvxor'
  | 'bvshl'
  | 'bvlshr'
  | 'bvashr'
  | 'bvult'
  | 'bvslt'
  | 'is zero'
  | 'select'
  /** `numbers` has the lowest bit's position. */
  | 'slice'
  | 'concat'
  | 'sign extend';

let expressionCount = 0;

export class Expression implements Bits {
  private readonly id = expressionCount++;
  /** Orders arguments. Unlike an id, it does not depend on what was checked earlier. */
  hash = 0;
  depth = 0;
  private knownOrder: Expression[] | undefined = undefined;

  constructor(
    readonly operator: Operator,
    readonly width: number,
    readonly args: readonly Expression[],
    readonly numbers: readonly bigint[],
    readonly name: string,
  ) {}

  /** Constants are too many to share, so compare keys or ask `isSame` where there may be one. */
  get key(): string {
    return this.operator === 'constant' ? `${this.numbers[0]}:${this.width}` : `#${this.id}`;
  }

  isSame(other: Expression): boolean {
    return (
      this === other || (this.value !== undefined && this.value === other.value && this.width === other.width)
    );
  }

  get value(): bigint | undefined {
    return this.operator === 'constant' ? this.numbers[0] : undefined;
  }

  /** It and all that it is made of, each after its arguments. */
  get nodes(): readonly Expression[] {
    if (this.knownOrder) return this.knownOrder;
    const order = new Set<Expression>();
    for (const pending: Expression[] = [this]; pending.length > 0; ) {
      const top = pending[pending.length - 1];
      const waiting = top.args.find((arg) => !order.has(arg));
      if (waiting) pending.push(waiting);
      else order.add(pending.pop() as Expression);
    }
    this.knownOrder = [...order];
    return this.knownOrder;
  }

  get variables(): Expression[] {
    return this.nodes.filter(({ operator }) => operator === 'variable');
  }

  /** Replaces its variables and undefined values. With constants for all, this evaluates it. */
  substitute(replace: (leaf: Expression) => Expression): Expression {
    const done = new Map<Expression, Expression>();
    for (const node of this.nodes) {
      const { operator, width, numbers } = node;
      const args = node.args.map((arg) => done.get(arg) as Expression);
      if (args.length > 0) done.set(node, normalize(operator, width, args, numbers));
      else done.set(node, operator === 'constant' ? node : replace(node));
    }
    return done.get(this) as Expression;
  }

  private like(other: BitsLike): Expression {
    if (typeof other !== 'object') return constant(other, this.width);
    if (other.width !== this.width) throw new Error(`${this.width} bits are combined with ${other.width}`);
    return other as Expression;
  }

  private with(operator: Operator, other: BitsLike, width = this.width): Expression {
    return normalize(operator, width, [this, this.like(other)]);
  }

  plus(other: BitsLike): Expression {
    return normalize('sum', this.width, [this, this.like(other)], [1n, 1n, 0n]);
  }

  minus(other: BitsLike): Expression {
    return normalize('sum', this.width, [this, this.like(other)], [1n, -1n, 0n]);
  }

  times(other: BitsLike): Expression {
    return this.with('bvmul', other);
  }

  dividedBy(other: BitsLike, isSigned: boolean): Expression {
    return this.with(isSigned ? 'bvsdiv' : 'bvudiv', other);
  }

  negated(): Expression {
    return this.times(-1);
  }

  and(other: BitsLike): Expression {
    return this.with('bvand', other);
  }

  or(other: BitsLike): Expression {
    return this.with('bvor', other);
  }

  xor(other: BitsLike): Expression {
    return this.with('bvxor', other);
  }

  not(): Expression {
    return this.xor(-1);
  }

  shiftLeft(count: BitsLike): Expression {
    return this.with('bvshl', count);
  }

  shiftRight(count: BitsLike, isSigned: boolean): Expression {
    return this.with(isSigned ? 'bvashr' : 'bvlshr', count);
  }

  rotateRight(count: BitsLike): Expression {
    return this.shiftRight(count, false).or(this.shiftLeft(this.like(this.width).minus(count)));
  }

  equals(other: BitsLike): Expression {
    return normalize('is zero', 1, [this.minus(other)]);
  }

  lessThan(other: BitsLike, isSigned: boolean): Expression {
    return this.with(isSigned ? 'bvslt' : 'bvult', other, 1);
  }

  select(ifTrue: Bits, ifFalse: BitsLike): Expression {
    const first = ifTrue as Expression;
    return normalize('select', first.width, [this, first, first.like(ifFalse)]);
  }

  slice(low: number, width: number): Expression {
    if (low < 0 || width < 1 || low + width > this.width)
      throw new Error(`${this.width} bits have no ${width} from bit ${low} up`);
    return width === this.width ? this : normalize('slice', width, [this], [BigInt(low)]);
  }

  bit(position: number): Expression {
    return this.slice(position, 1);
  }

  sign(): Expression {
    return this.bit(this.width - 1);
  }

  resize(width: number, isSigned = false): Expression {
    if (width <= this.width) return this.slice(0, width);
    return isSigned ? normalize('sign extend', width, [this]) : constant(0, width - this.width).concat(this);
  }

  concat(low: Bits): Expression {
    return normalize('concat', this.width + low.width, [this, low as Expression]);
  }

  countOnes(): Expression {
    let count = constant(0, 8);
    for (let at = 0; at < this.width; at++) count = count.plus(this.bit(at).resize(8));
    return count.resize(this.width);
  }

  leadingZeros(): Expression {
    let count = constant(this.width, 8);
    for (let at = 0; at < this.width; at++)
      count = this.bit(at).select(constant(this.width - 1 - at, 8), count);
    return count.resize(this.width);
  }

  reverse(groupWidth: number): Expression {
    let result = this.slice(0, groupWidth);
    for (let low = groupWidth; low < this.width; low += groupWidth)
      result = result.concat(this.slice(low, groupWidth));
    return result;
  }
}

export function constant(value: number | bigint, width: number): Expression {
  const bits = BigInt.asUintN(width, BigInt(value));
  return new Expression('constant', width, NONE, [bits], '');
}

export function variable(name: string, width: number): Expression {
  return share('variable', width, NONE, NONE, name);
}

export function undefinedBits(name: string, width: number): Expression {
  return share('undefined', width, NONE, NONE, name);
}

/** By hash. */
const shared = new Map<number, Expression[]>();

/** The one expression of this form. It must be in normal form already. */
export function share(
  operator: Operator,
  width: number,
  args: readonly Expression[],
  numbers: readonly bigint[] = NONE,
  name = '',
): Expression {
  let hash = mix(hashOf(name || operator), width);
  let depth = 0;
  for (const number of numbers) hash = mixNumber(hash, number);
  for (const arg of args) {
    hash = arg.operator === 'constant' ? mixNumber(hash, arg.numbers[0]) : mix(hash, arg.hash);
    depth = Math.max(depth, arg.depth);
  }
  const candidates = getOrCreate(shared, hash, () => []);
  const known = candidates.find(
    (other) =>
      other.operator === operator &&
      other.width === width &&
      other.name === name &&
      other.args.length === args.length &&
      other.args.every((arg, at) => arg.isSame(args[at])) &&
      other.numbers.every((number, at) => number === numbers[at]),
  );
  if (known) return known;
  const expression = new Expression(operator, width, args, numbers, name);
  expression.hash = hash;
  expression.depth = depth + 1;
  candidates.push(expression);
  return expression;
}

/** The result has 30 bits, which V8 holds without allocating. */
function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x85ebca6b);
  return (product ^ (product >>> 15)) & 0x3fff_ffff;
}

const mixNumber = (hash: number, number: bigint) => mix(hash, Number(number % 0x3fff_ffddn));

/** Frees the expressions if there are many, and says so. None of them may be used afterwards. */
export function forgetExpressions(): boolean {
  if (shared.size < 50_000) return false;
  shared.clear();
  return true;
}

/** FNV-1a, with a final mix so that every bit depends on the last character. */
export function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  return (hash ^ (hash >>> 13)) >>> 0;
}
