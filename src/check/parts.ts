// Terms for sub-registers. Taking a part looks through the terms that put parts together.

import type { Instr } from '../machine/instr';
import type { PhysicalRegister, SubRegisterIndex } from '../machine/target/registers';
import { inputOf, Kind, offset, Term, UNDEFINED, ZERO } from './term';

type Shape = PhysicalRegister | undefined;

/** The bits of a register that no sub-register covers, such as the top half of `$rax`. */
export const UPPER: SubRegisterIndex = { id: 0, name: 'upper bits', offset: 0, bits: 0, laneMask: 0n };

/** Indices that name the same bits, each in other registers. Terms use the first of the two. */
const twins = new WeakMap<SubRegisterIndex, readonly [SubRegisterIndex, SubRegisterIndex]>();

export function declareTwins(first: SubRegisterIndex, second: SubRegisterIndex): void {
  twins.set(first, [first, second]).set(second, [first, second]);
}

function canonical(index: SubRegisterIndex): SubRegisterIndex {
  return twins.get(index)?.[0] ?? index;
}

function subRegister(reg: Shape, index: SubRegisterIndex | undefined): PhysicalRegister | undefined {
  if (!reg || !index) return undefined;
  return reg.parts.get(index) ?? reg.parts.get(twins.get(index)?.[1] ?? index);
}

function indexed(kind: Kind, args: Term[], index: SubRegisterIndex, shape: Shape, instr?: Instr): Term {
  const term = new Term(kind, index.name, args, instr ?? args[0].instr);
  term.index = index;
  term.shape = shape;
  return term;
}

export function widen(value: Term, index: SubRegisterIndex, shape: Shape): Term {
  return value === ZERO ? ZERO : indexed(Kind.widen, [value], index, shape);
}

export function insert(value: Term, into: Term, index: SubRegisterIndex, shape: Shape): Term {
  // Within the low part of a widened value, it makes no odds which is done first.
  const filled = into.kind === Kind.widen ? subRegister(shape, into.index) : undefined;
  const wanted = filled && subRegister(shape, index);
  const within = wanted && filled.indexOf(wanted);
  if (within)
    return widen(insert(value, into.args[0], within, filled), into.index as SubRegisterIndex, shape);
  return indexed(Kind.insert, [value, into], index, shape);
}

export function join(pieces: Term[], cells: readonly SubRegisterIndex[], shape: PhysicalRegister): Term {
  const indices = cells.map(canonical);
  const label = indices.map(({ name }) => name).join();
  const term = new Term(Kind.join, label, pieces, pieces.find((piece) => piece.instr)?.instr);
  term.indices = indices;
  term.shape = shape;
  return term;
}

export function part(whole: Term, named: SubRegisterIndex, shape: Shape): Term {
  const index = canonical(named);
  let value = whole;
  // Insertions into other parts do not matter, and there can be any number of them.
  while (value.kind === Kind.insert && isApart(value.index as SubRegisterIndex, index)) value = value.args[1];
  return lookThrough(value, index) ?? indexed(Kind.part, [value], index, shape);
}

function isApart(first: SubRegisterIndex, second: SubRegisterIndex): boolean {
  return first !== UPPER && second !== UPPER && (first.laneMask & second.laneMask) === 0n && first !== second;
}

function lookThrough(value: Term, index: SubRegisterIndex): Term | undefined {
  if (value === UNDEFINED || value === ZERO) return value;
  const { shape, args, reg } = value;
  switch (value.kind) {
    case Kind.input: {
      const inner = reg && !reg.isVirtual ? subRegister(reg, index) : undefined;
      return inner && inputOf(inner);
    }
    case Kind.part: {
      const inner = subRegister(subRegister(shape, value.index), index);
      const composed = inner && shape?.indexOf(inner);
      return composed && part(args[0], composed, shape);
    }
    case Kind.widen:
    case Kind.insert:
      return partOfFilled(value, index);
    case Kind.join:
      return partOfJoin(value, index);
    default:
      return undefined;
  }
}

function partOfFilled(value: Term, index: SubRegisterIndex): Term | undefined {
  const { shape, args } = value;
  if (index === value.index) return args[0];
  const filled = subRegister(shape, value.index);
  if (index === UPPER && filled) return value.kind === Kind.widen ? ZERO : part(args[1], UPPER, shape);
  const wanted = subRegister(shape, index);
  if (!filled || !wanted) return undefined;
  const within = filled.indexOf(wanted);
  if (within) return part(args[0], within, filled);
  const around = wanted.indexOf(filled);
  if (!around) return undefined;
  return value.kind === Kind.widen
    ? widen(args[0], around, wanted)
    : insert(args[0], part(args[1], index, shape), around, wanted);
}

function partOfJoin({ indices, args, shape }: Term, index: SubRegisterIndex): Term | undefined {
  if (indices.includes(index)) return args[indices.indexOf(index)];
  const wanted = subRegister(shape, index);
  if (!wanted) return undefined;
  const pieces = [];
  const inner = [];
  let units = 0;
  for (const [at, pieceIndex] of indices.entries()) {
    const piece = subRegister(shape, pieceIndex);
    const within = piece?.indexOf(wanted);
    if (within) return part(args[at], within, piece);
    const around = piece && wanted.indexOf(piece);
    if (!around) continue;
    pieces.push(args[at]);
    inner.push(around);
    units += piece.units.length;
  }
  return units === wanted.units.length ? join(pieces, inner, wanted) : undefined;
}

/** The term with other arguments, simplified as if it had been built from them. */
export function rebuild(term: Term, args: readonly Term[]): Term {
  if (args.every((arg, at) => arg === term.args[at])) return term;
  if (term.kind === Kind.offset) return offset(args[0], term.amount, term.instr);
  if (term.kind === Kind.widen && args[0] === ZERO) return ZERO;
  if (term.kind === Kind.insert) return insert(args[0], args[1], term.index as SubRegisterIndex, term.shape);
  return term.kind === Kind.part
    ? part(args[0], term.index as SubRegisterIndex, term.shape)
    : term.with(args);
}
