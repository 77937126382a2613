import { type Address, type Origin, Pointers } from '../ir/pointers';
import { defineAnalysis } from '../machine/analysis';
import type { MachineFunction } from '../machine/function';
import type { Instr } from '../machine/instr';
import { MemoryFlag, type MemoryOperand } from '../machine/memory-operand';
import { getOrCreate } from '../support/collections';

const MAX_PAIRS = 16;
const CONSTANT_AREAS = new Set(['got', 'jump-table', 'constant-pool']);

/** What memory operands and the embedded IR prove about accesses. It uses no type-based rules. */
export class Aliasing {
  private readonly pointers: Pointers | undefined;
  /** By type. */
  private readonly sizes = new Map<string | undefined, number>();

  /** @internal */
  constructor(private readonly fn: MachineFunction) {
    this.pointers = fn.ir && new Pointers(fn.ir);
  }

  /** Whether the instruction only reads memory that is always there and never changes. */
  isInvariantLoad(instr: Instr): boolean {
    const always = MemoryFlag.invariant | MemoryFlag.dereferenceable;
    return (
      instr.mayLoad &&
      !instr.hasOrderedAccess &&
      instr.memoryOperands.every(
        (access) => !access.isStore && ((access.flags & always) === always || this.isConstant(access)),
      )
    );
  }

  /**
   * Whether one instruction may write what the other reads or writes. Each register and IR value
   * must hold the same value at both. With `acrossTrips` only registers must: the two may come from
   * different trips round a loop.
   */
  mayConflict(first: Instr, second: Instr, acrossTrips = false): boolean {
    if (first.isCall || second.isCall) return true;
    if (!(first.mayStore && (second.mayLoad || second.mayStore)) && !(first.mayLoad && second.mayStore))
      return false;
    if (this.fn.target.instrs.areAccessesDisjoint(first, second)) return false;
    const pairs = first.memoryOperands.length * second.memoryOperands.length;
    if (pairs === 0 || pairs > MAX_PAIRS) return true;
    return first.memoryOperands.some((one) =>
      second.memoryOperands.some(
        (other) => (one.isStore || other.isStore) && this.mayOverlap(one, other, acrossTrips),
      ),
    );
  }

  /** Whether the access is to a table, a global or what a parameter points to, and so to no object of this function. */
  isOutsideFrame(access: MemoryOperand): boolean {
    const kind = access.addressKind;
    if (kind !== 'ir') return kind === 'jump-table' || kind === 'constant-pool';
    return this.pointers?.isFromOutside(access.pointer) ?? false;
  }

  /** Whether the access is to a variable in the function's frame, which no one can read once it has returned. */
  isToVariable(access: MemoryOperand): boolean {
    if (access.addressKind === 'ir') return this.pointers?.isToAlloca(access.pointer) ?? false;
    return access.addressKind === 'stack-object' && !this.isHiddenFromIr(access);
  }

  private isConstant(access: MemoryOperand): boolean {
    if (access.addressKind !== 'fixed-stack-object') return CONSTANT_AREAS.has(access.addressKind);
    // A tail call overwrites the incoming arguments.
    const { frame } = this.fn;
    return (
      !frame.facts.hasTailCall && frame.object(access.addressKind, access.objectId)?.isImmutable === true
    );
  }

  /** Whether the access is to memory that no IR pointer can reach. */
  isHiddenFromIr(access: MemoryOperand): boolean {
    const kind = access.addressKind;
    if (kind !== 'stack-object' && kind !== 'fixed-stack-object')
      return CONSTANT_AREAS.has(kind) || kind === 'call-entry';
    return this.fn.frame.object(kind, access.objectId)?.type === 'spill-slot';
  }

  private mayOverlap(first: MemoryOperand, second: MemoryOperand, acrossTrips: boolean): boolean {
    const [isFirstIr, isSecondIr] = [first.addressKind === 'ir', second.addressKind === 'ir'];
    if ((isSecondIr && this.isHiddenFromIr(first)) || (isFirstIr && this.isHiddenFromIr(second)))
      return false;
    if (first.addressKind === 'unknown' || second.addressKind === 'unknown') return true;
    if (acrossTrips && isFirstIr && isSecondIr && this.mayShareMovingBase(first, second)) return true;
    const [firstOffset, secondOffset] = [Number(first.offset), Number(second.offset)];
    const [firstSize, secondSize] = [this.sizeOf(first), this.sizeOf(second)];
    if (first.address === second.address) {
      if (firstSize + secondSize === Infinity) return true;
      return firstOffset < secondOffset + secondSize && secondOffset < firstOffset + firstSize;
    }
    if (!isFirstIr || !isSecondIr || !this.pointers) return true;
    // Like LLVM, move both back by the smaller offset, and widen the other to start at its pointer.
    const shift = Math.min(firstOffset, secondOffset);
    return mayOverlapInIr(
      this.pointers,
      { pointer: first.pointer, size: firstSize + firstOffset - shift },
      { pointer: second.pointer, size: secondSize + secondOffset - shift },
    );
  }

  /** Whether the distance between two accesses rests on a value that may change from trip to trip. */
  private mayShareMovingBase(first: MemoryOperand, second: MemoryOperand): boolean {
    const { pointers } = this;
    if (!pointers) return true;
    const [one, other] = [first, second].map((access) => pointers.addressOf(access.pointer));
    if (one.base !== other.base) return false;
    const isFixed = pointers
      .originsOf(one.base)
      .every(({ kind, value }) => value === one.base && (kind === 'global' || kind === 'local'));
    return !isFixed || one.scales.size + other.scales.size > 0;
  }

  private sizeOf(access: MemoryOperand): number {
    return getOrCreate(
      this.sizes,
      access.type,
      () => access.size((space) => this.fn.ir?.module.layout.pointerBits(space) ?? Infinity) ?? Infinity,
    );
  }
}

interface Extent {
  pointer: string;
  /** Infinite if unknown; the access may then start before the pointer too. */
  size: number;
}

function mayOverlapInIr(pointers: Pointers, first: Extent, second: Extent): boolean {
  const [one, other] = [pointers.addressOf(first.pointer), pointers.addressOf(second.pointer)];
  if (one.base === other.base)
    return first.size + second.size === Infinity || mayMeet(one, first.size, other, second.size);
  const [origins, otherOrigins] = [pointers.originsOf(first.pointer), pointers.originsOf(second.pointer)];
  const isTooSmall = (objects: readonly Origin[], size: number) =>
    size < Infinity && objects.every((object) => (object.size ?? Infinity) < size);
  if (isTooSmall(origins, second.size) || isTooSmall(otherOrigins, first.size)) return false;
  return origins.some((origin) =>
    otherOrigins.some(
      (otherOrigin) =>
        !areDistinct(pointers, origin, otherOrigin) && !areDistinct(pointers, otherOrigin, origin),
    ),
  );
}

function areDistinct(pointers: Pointers, first: Origin, second: Origin): boolean {
  if (first.value === second.value) return false;
  if (first.kind === 'global') return second.kind === 'global';
  if (first.kind !== 'local' || second.kind === 'unknown') return false;
  return second.kind !== 'escaped' || !pointers.mayEscape(first.value);
}

/** For two accesses from the same base. */
function mayMeet(first: Address, firstSize: number, second: Address, secondSize: number): boolean {
  const distance = first.offset - second.offset;
  const scales = new Map(first.scales);
  for (const [index, scale] of second.scales) scales.set(index, (scales.get(index) ?? 0) - scale);
  const terms = [...scales.values()].filter((scale) => scale !== 0);
  if (terms.length === 0) return distance < secondSize && -distance < firstSize;

  // An index that only moves an access further from the other one cannot bring them together.
  const isExact = first.isInBounds && second.isInBounds;
  if (isExact && first.isAscending && distance >= secondSize && terms.every((scale) => scale > 0))
    return false;
  if (isExact && second.isAscending && -distance >= firstSize && terms.every((scale) => scale < 0))
    return false;

  // Otherwise the distance is known modulo the strides; if it may wrap, only modulo a power of two.
  const stride = terms
    .map((scale) => (isExact ? Math.abs(scale) : scale & -scale))
    .reduce(greatestCommonDivisor);
  const phase = ((distance % stride) + stride) % stride;
  return phase < secondSize || stride - phase < firstSize;
}

function greatestCommonDivisor(first: number, second: number): number {
  return second === 0 ? first : greatestCommonDivisor(second, first % second);
}

export const aliasing = defineAnalysis<Aliasing>({
  name: 'aliasing',
  dependsOn: 'nothing',
  compute: (fn) => new Aliasing(fn),
});
