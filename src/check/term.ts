import type { Instr } from '../machine/instr';
import type { Register } from '../machine/register';
import type { PhysicalRegister, SubRegisterIndex } from '../machine/target/registers';
import type { Operation } from '../machine/target/rules/meaning';
import { getOrCreate, NONE } from '../support/collections';

export enum Kind {
  /** What a register held where the segment began. */
  input,
  /** Any value will do. */
  undefined,
  /** A function of its arguments, named by the label. With none, a constant. */
  apply,
  /** A function of its arguments and of memory. */
  load,
  /** What one of the segment's effects left in a register. */
  outcome,
  /** Its argument plus a constant. */
  offset,
  /** A sub-register of its argument. */
  part,
  /** A register of which the argument is a part. The rest is zero. */
  widen,
  /** The second argument, with a part replaced by the first. */
  insert,
  /** A physical register whose parts were written one by one. */
  join,
  /** Stands for a value that cannot be known as early as it is asked for. It equals nothing. */
  late,
}

/** One execution of an instruction that reads or writes memory. */
export interface Access {
  readonly instr: Instr;
  /** How many effects of its segment come before it. */
  readonly position: number;
  /** Set if the target describes the address, which is then the first argument. */
  readonly bytes: number | undefined;
}

let termCount = 0;

/** A symbolic value. The fields that its kind has no use for stay undefined. */
export class Term {
  readonly id = termCount++;
  /** Which of its instruction's results it is: an operand's index, or an implicit register's name. */
  output: number | string = 0;
  /** An offset's constant, or the position of an outcome's effect. */
  amount = 0;
  /** An input's register. */
  reg: Register | undefined = undefined;
  /** The sub-register that a `part`, `widen` or `insert` concerns. */
  index: SubRegisterIndex | undefined = undefined;
  /** Those that a `join` is made of, one for each argument. */
  indices: readonly SubRegisterIndex[] = NONE;
  /** A register like the one that the indices apply to, which shows how they nest. */
  shape: PhysicalRegister | undefined = undefined;
  operation: Operation | undefined = undefined;
  access: Access | undefined = undefined;
  /** For a load that is late, the effect that it may not precede. */
  obstacle: Instr | undefined = undefined;

  constructor(
    readonly kind: Kind,
    readonly label: string,
    readonly args: readonly Term[] = NONE,
    /** The instruction that made it, for messages. */
    readonly instr: Instr | undefined = undefined,
  ) {}

  /** Whether it names a register or part of one, so that only earlier code can say more about it. */
  get isVariable(): boolean {
    return this.kind === Kind.input || (this.kind === Kind.part && this.args[0].isVariable);
  }

  /** Another result of the same execution of the same instruction. */
  variant(output: number | string): Term {
    if (this.kind === Kind.undefined) return this;
    const variant = this.with(this.args);
    variant.output = output;
    return variant;
  }

  with(args: readonly Term[]): Term {
    const copy = new Term(this.kind, this.label, args, this.instr);
    copy.output = this.output;
    copy.amount = this.amount;
    copy.index = this.index;
    copy.indices = this.indices;
    copy.shape = this.shape;
    copy.operation = this.operation;
    copy.access = this.access;
    return copy;
  }
}

export const UNDEFINED = new Term(Kind.undefined, 'undefined');
export const ZERO = new Term(Kind.apply, '0');

export function createInput(reg: Register): Term {
  const input = new Term(Kind.input, '');
  input.reg = reg;
  return input;
}

const inputs = new WeakMap<PhysicalRegister, Term>();

/** A register has one input term, so that a question about it is recognized when it comes again. */
export function inputOf(reg: PhysicalRegister): Term {
  return getOrCreate(inputs, reg, createInput);
}

export function offset(base: Term, constant: number, instr: Instr | undefined): Term {
  const isOffset = base.kind === Kind.offset;
  const amount = constant + (isOffset ? base.amount : 0);
  const root = isOffset ? base.args[0] : base;
  if (amount === 0) return root;
  const term = new Term(Kind.offset, '+', [root], instr);
  term.amount = amount;
  return term;
}

/** Maps a term from the leaves up, visiting a shared argument once. Terms can be as deep as a block is long. */
export function rewrite(root: Term, map: (term: Term, args: readonly Term[]) => Term): Term {
  if (root.args.length === 0) return map(root, NONE);
  const done = new Map<Term, Term>();
  const pending = [root];
  while (pending.length > 0) {
    const term = pending[pending.length - 1];
    const waiting = pending.length;
    for (const arg of term.args) if (!done.has(arg)) pending.push(arg);
    if (pending.length > waiting) continue;
    pending.pop();
    if (done.has(term)) continue;
    const args = term.args.map((arg) => done.get(arg) as Term);
    done.set(term, map(term, args));
  }
  return done.get(root) as Term;
}

/** The top of a term as text, for guessing whether two are alike. */
export function outlineOf({ kind, label, reg, amount, args }: Term, depth: number): string {
  const inner = depth > 0 ? args.map((arg) => outlineOf(arg, depth - 1)) : '';
  return `${label} ${reg} ${kind === Kind.offset ? amount : ''}(${inner})`;
}
