// When two accesses can change places. This repeats the job of the passes' alias analysis on purpose.

import { type Origin, Pointers } from '../ir/pointers';
import { unquote } from '../ir/syntax';
import type { MachineFunction } from '../machine/function';
import type { Instr } from '../machine/instr';
import { MemoryFlag, type MemoryOperand } from '../machine/memory-operand';
import { Trait } from '../machine/target/opcode';
import { argumentIndex } from './application';
import { isFrameKind, type Names } from './names';
import { isFixed, isLifetimeMarker, isOrdered } from './roles';
import { type Access, Kind, type Term } from './term';
import { TypeTags } from './type-tags';

/** An access with its arguments. */
export interface Reach extends Omit<Access, 'position'> {
  readonly args: readonly Term[];
}

const READ_ONLY = ['constant-pool', 'got', 'jump-table', 'call-entry'];

/** Whether the load's memory operands say that it cannot fault, wherever it runs. */
export function isHarmless({ memoryOperands }: Instr): boolean {
  const isThere = ({ flags, addressKind }: MemoryOperand) =>
    flags & MemoryFlag.dereferenceable ||
    isFrameKind(addressKind) ||
    ['constant-pool', 'got'].includes(addressKind);
  return memoryOperands.length > 0 && memoryOperands.every(isThere);
}

export class Memory {
  private knownPointers: Pointers | undefined = undefined;
  private tags: TypeTags | undefined = undefined;

  constructor(
    private readonly fn: MachineFunction,
    readonly names: Names,
  ) {}

  /** Whether the load reads the same on either side of the effect. */
  canPass(load: Reach, effect: Reach): boolean {
    const { instr } = effect;
    const { memoryOperands } = load.instr;
    if (memoryOperands.length > 0 && memoryOperands.every((access) => this.isConstant(access))) return true;
    if (isLifetimeMarker(instr)) return !this.mayReachFrame(load.instr);
    if (instr.has(Trait.call | Trait.return) || isOrdered(instr)) return false;
    return !instr.mayStore || (!isFixed(instr) && this.areApart(load, effect));
  }

  canSwap(first: Reach, second: Reach): boolean {
    const [one, other] = [first.instr, second.instr];
    if (isFixed(one) || isFixed(other)) return false;
    if (isLifetimeMarker(one) || isLifetimeMarker(other))
      return [one, other].some((instr) => !isLifetimeMarker(instr) && !this.mayReachFrame(instr));
    const isShared = (writer: Instr, user: Instr) => writer.mayStore && user.has(Trait.load | Trait.store);
    return !(isShared(one, other) || isShared(other, one)) || this.areApart(first, second);
  }

  /** Whether the instruction may touch the function's own stack objects. */
  mayReachFrame(instr: Instr): boolean {
    if (!instr.has(Trait.load | Trait.store)) return false;
    const { memoryOperands } = instr;
    return (
      memoryOperands.length === 0 || !memoryOperands.every((access) => this.isOutsideFrame(access, true))
    );
  }

  private isOutsideFrame(access: MemoryOperand, trustsParameters: boolean): boolean {
    if (access.addressKind !== 'ir') return READ_ONLY.includes(access.addressKind);
    const origins = this.pointers?.originsOf(access.pointer);
    return (
      origins?.every(
        ({ kind, value }) => kind === 'global' || (trustsParameters && this.isPassedIn(value)),
      ) ?? false
    );
  }

  private isPassedIn(value: string): boolean {
    const parameter = this.fn.ir?.body.parameters.get(unquote(value.slice(1)));
    return parameter !== undefined && !/\b(byval|inalloca|preallocated)\b/.test(parameter);
  }

  private get pointers(): Pointers | undefined {
    this.knownPointers ??= this.fn.ir && new Pointers(this.fn.ir);
    return this.knownPointers;
  }

  private isConstant(access: MemoryOperand): boolean {
    const { flags, addressKind } = access;
    if (flags & MemoryFlag.invariant || READ_ONLY.includes(addressKind)) return true;
    if (addressKind !== 'fixed-stack-object' || this.fn.frame.facts.hasTailCall) return false;
    return this.objectOf(access)?.isImmutable === true;
  }

  private areApart(first: Reach, second: Reach): boolean {
    const [one, other] = [extentOf(first), extentOf(second)];
    if (one && other) {
      const { base } = one;
      const isSameBase =
        base === other.base || (isLeaf(base) && isLeaf(other.base) && base.label === other.base.label);
      if (isSameBase && base.kind !== Kind.undefined)
        return !meet(one.start, one.bytes, other.start, other.bytes);
      const isLocal = (term: Term) => term.label.startsWith('stack-object');
      if (isStackObject(base) && isStackObject(other.base) && [base, other.base].some(isLocal)) return true;
    }
    const isElsewhere = (extent: typeof one, { memoryOperands, bundled }: Instr) =>
      extent &&
      isStackObject(extent.base) &&
      bundled.length === 0 &&
      memoryOperands.length > 0 &&
      memoryOperands.every((access) => this.isOutsideFrame(access, false));
    if (isElsewhere(one, second.instr) || isElsewhere(other, first.instr)) return true;
    const [ones, others] = [first.instr.memoryOperands, second.instr.memoryOperands];
    const isBundle = first.instr.bundled.length + second.instr.bundled.length > 0;
    if (ones.length === 0 || others.length === 0 || isBundle) return false;
    return ones.every((one) =>
      others.every((other) => (!one.isStore && !other.isStore) || this.areDisjoint(one, other)),
    );
  }

  private areDisjoint(first: MemoryOperand, second: MemoryOperand): boolean {
    const kinds = [first.addressKind, second.addressKind];
    if (this.isConstant(first) && !first.isStore) return true;
    if (this.isConstant(second) && !second.isStore) return true;
    if (first.metadata.length > 0 && second.metadata.length > 0 && this.fn.ir) {
      this.tags ??= new TypeTags(this.fn.ir.module);
      if (first.address !== second.address && this.tags.areDisjoint(first, second)) return true;
    }
    if (kinds.includes('unknown') || kinds.includes('custom')) return false;
    if (first.address === second.address)
      return !meet(Number(first.offset), this.sizeOf(first), Number(second.offset), this.sizeOf(second));
    if (kinds.every((kind) => kind === 'ir')) return this.areDisjointInIr(first, second);
    if (kinds.includes('ir')) {
      const [value, other] = first.addressKind === 'ir' ? [first, second] : [second, first];
      // No IR pointer leads to a spill slot, and arguments lie in no global and no `alloca`.
      if (this.objectOf(other)?.type === 'spill-slot') return true;
      const isArgument = other.addressKind === 'stack' || other.addressKind === 'fixed-stack-object';
      const origins = this.pointers?.originsOf(value.pointer);
      if (origins?.every(({ kind }) => kind === 'global'))
        return isArgument || other.addressKind === 'stack-object';
      return isArgument && this.pointers?.isToAlloca(value.pointer) === true;
    }
    // The area for arguments is no object that has a name.
    if (kinds.includes('stack'))
      return [first, second].some((access) => this.objectOf(access)?.type === 'spill-slot');
    if (!kinds.every(isFrameKind)) return false;
    if (kinds.includes('stack-object')) return true;
    const [one, other] = [first, second].map(
      (access) => Number(this.objectOf(access)?.offset) + Number(access.offset),
    );
    return !Number.isNaN(one + other) && !meet(one, this.sizeOf(first), other, this.sizeOf(second));
  }

  private areDisjointInIr(first: MemoryOperand, second: MemoryOperand): boolean {
    const { pointers } = this;
    if (!pointers) return false;
    const [one, other] = [first, second].map((access) => {
      const pointer = access.pointer;
      const address = pointers.addressOf(pointer);
      return {
        ...address,
        pointer,
        start: address.offset + Number(access.offset),
        size: this.sizeOf(access),
        // An access at an offset is a piece of a wider one that starts at the pointer.
        span: this.sizeOf(access) + Math.max(0, Number(access.offset)),
      };
    });
    if (one.base !== other.base) {
      // A pointer stays in its object, so a step forward from it passes over that much of the object's start.
      const isBeyond = (object: typeof one, stepped: typeof one) =>
        object.scales.size === 0 &&
        stepped.isInBounds &&
        stepped.isAscending &&
        stepped.offset >= object.start + object.size &&
        stepped.start >= stepped.offset &&
        pointers
          .originsOf(object.base)
          .every(({ value, size }) => value === object.base && size !== undefined);
      if (isBeyond(one, other) || isBeyond(other, one)) return true;
      const mayShare = (origin: Origin, otherOrigin: Origin) =>
        Math.min(origin.size ?? Infinity, otherOrigin.size ?? Infinity) >= finite(one.span, other.span) &&
        !isSeparate(pointers, origin, otherOrigin) &&
        !isSeparate(pointers, otherOrigin, origin);
      const [ones, others] = [one, other].map(({ pointer }) =>
        pointers.originsOf(pointer).flatMap((origin) => this.pastAlias(origin)),
      );
      return !ones.some((origin) => others.some((each) => mayShare(origin, each)));
    }

    // `one` starts `gap` bytes after `other`, plus any multiple of each of the steps.
    const gap = one.start - other.start;
    const indices = new Set([...one.scales.keys(), ...other.scales.keys()]);
    const steps = Array.from(
      indices,
      (index) => (one.scales.get(index) ?? 0) - (other.scales.get(index) ?? 0),
    ).filter(Boolean);
    if (meet(gap, one.size, 0, other.size)) return false;
    const cannotWrap = one.isInBounds && other.isInBounds;
    if (cannotWrap && (gap > 0 ? one : other).isAscending && steps.every((step) => step * gap > 0))
      return true;
    let period = 0;
    for (const step of steps) {
      let rest = cannotWrap ? Math.abs(step) : step & -step;
      while (rest !== 0) [period, rest] = [rest, period % rest];
    }
    const nearest = gap - Math.floor(gap / period) * period;
    return period === 0 || (nearest >= other.size && nearest + one.size <= period);
  }

  /** An alias that the linker cannot replace is the global that it names. */
  private pastAlias(origin: Origin): readonly Origin[] {
    const definition = origin.value.startsWith('@')
      ? this.fn.ir?.module.global(unquote(origin.value.slice(1)))
      : '';
    const [, linkage, named] = /^(.*?)\balias .*, ptr (@[\w.$]+)$/.exec(definition?.trim() ?? '') ?? [];
    return (named && !/weak|linkonce/.test(linkage) && this.pointers?.originsOf(named)) || [origin];
  }

  private objectOf(access: MemoryOperand) {
    const kind = access.addressKind;
    return isFrameKind(kind) ? this.fn.frame.object(kind, access.objectId) : undefined;
  }

  private sizeOf(access: MemoryOperand): number {
    return access.size((space) => this.fn.ir?.module.layout.pointerBits(space) ?? Infinity) ?? Infinity;
  }
}

function extentOf({ instr, args, bytes }: Reach): { base: Term; start: number; bytes: number } | undefined {
  if (bytes !== undefined) {
    const [base, start] = split(args[0]);
    return { base, start, bytes };
  }
  const range = instr.bundled.length === 0 ? instr.fn.target.meaning.range(instr) : undefined;
  if (range?.base.kind !== 'register') return undefined;
  const [base, start] = split(args[argumentIndex(range.base)]);
  return { base, start: start + range.offset, bytes: range.size };
}

function split(address: Term): [base: Term, constant: number] {
  return address.kind === Kind.offset ? [address.args[0], address.amount] : [address, 0];
}

/** A stack object or a symbol. */
function isLeaf(term: Term): boolean {
  return term.kind === Kind.apply && term.instr === undefined && term.args.length === 0;
}

function isStackObject(term: Term): boolean {
  return isLeaf(term) && term.label.includes('stack-object ');
}

/** An access of unknown size may reach either way from its address. */
function meet(start: number, size: number, otherStart: number, otherSize: number): boolean {
  return (
    size + otherSize === Infinity ||
    Math.max(start, otherStart) < Math.min(start + size, otherStart + otherSize)
  );
}

/** The least size of an object that could hold both accesses. */
function finite(...sizes: number[]): number {
  return Math.max(0, ...sizes.filter(Number.isFinite));
}

function isSeparate(pointers: Pointers, { kind, value }: Origin, other: Origin): boolean {
  // No access goes through a null pointer.
  if (value === 'null') return true;
  if (value === other.value) return false;
  switch (other.kind) {
    case 'global':
      return kind === 'global' || kind === 'local';
    case 'escaped':
      return kind === 'local' && !pointers.mayEscape(value);
    default:
      return kind === 'local' && other.kind !== 'unknown';
  }
}
