import { operandValue } from '../ir/pointers';
import { NONE } from '../support/collections';

export enum MemoryFlag {
  volatile = 1 << 0,
  nonTemporal = 1 << 1,
  dereferenceable = 1 << 2,
  invariant = 1 << 3,
  load = 1 << 4,
  store = 1 << 5,
}

export const MEMORY_FLAG_NAMES = new Map([
  ['volatile', MemoryFlag.volatile],
  ['non-temporal', MemoryFlag.nonTemporal],
  ['dereferenceable', MemoryFlag.dereferenceable],
  ['invariant', MemoryFlag.invariant],
  ['load', MemoryFlag.load],
  ['store', MemoryFlag.store],
]);

/** The word between an access and its address. */
export function prepositionFor(flags: number): string {
  if (!(flags & MemoryFlag.store)) return 'from';
  return flags & MemoryFlag.load ? 'on' : 'into';
}

/** What a memory operand's address is relative to. */
export type AddressKind =
  /** An IR value, global or constant expression. */
  | 'ir'
  | 'stack-object'
  | 'fixed-stack-object'
  /** The area for outgoing arguments. */
  | 'stack'
  | 'got'
  | 'jump-table'
  | 'constant-pool'
  | 'call-entry'
  | 'custom'
  | 'unknown';

/** What is known of one access, as in `(load (s32) from %ir.p + 4, align 8)`. */
export class MemoryOperand {
  /** A union of `MemoryFlag` bits. */
  readonly flags: number = 0;
  /** The names of the target's own flags. */
  readonly targetFlags: readonly string[] = NONE;
  /** Of an atomic access, such as `acquire`. A compare-and-exchange has a second, for when it fails. */
  readonly orderings: readonly string[] = NONE;
  /** Absent for the whole system. */
  readonly syncScope: string | undefined = undefined;
  /** A GlobalISel type, such as `s32`; absent if the size is unknown. */
  readonly type: string | undefined = undefined;
  readonly addressKind: AddressKind = 'unknown';
  /** The base address as MIR spells it, such as `%ir.p` or `%stack.0`. */
  readonly address: string | undefined = undefined;
  readonly offset: number | bigint = 0;
  /** Absent if it equals the size. */
  readonly alignment: number | undefined = undefined;
  /** Of the base address; absent if it equals `alignment`. */
  readonly baseAlignment: number | undefined = undefined;
  readonly addressSpace: number = 0;
  /** Such as `!tbaa !3`. */
  readonly metadata: readonly string[] = NONE;

  constructor(fields: Partial<MemoryOperand>) {
    Object.assign(this, fields);
  }

  get isLoad(): boolean {
    return (this.flags & MemoryFlag.load) !== 0;
  }

  get isStore(): boolean {
    return (this.flags & MemoryFlag.store) !== 0;
  }

  /** Whether the access is volatile or an ordered atomic, so that it must keep its place. */
  get isOrdered(): boolean {
    if (this.flags & MemoryFlag.volatile) return true;
    return this.orderings.some((ordering) => ordering !== 'unordered');
  }

  /** The id of the stack object that the address is in. */
  get objectId(): number {
    return Number(this.address?.split('.')[1]);
  }

  /** If the address is an IR value, that value as IR spells it. */
  get pointer(): string {
    const { address = '' } = this;
    return address.startsWith('`') ? operandValue(address.slice(1, -1)) : address.replace(/^%ir\./, '%');
  }

  /** The bytes accessed; undefined if unknown or scalable. */
  size(pointerBits: (addressSpace: number) => number): number | undefined {
    const match = /^<?(?:(\d+) x )?([sp])(\d+)>?$/.exec(this.type ?? '');
    if (!match) return undefined;
    const elementBits = match[2] === 's' ? Number(match[3]) : pointerBits(Number(match[3]));
    return Math.ceil((Number(match[1] ?? 1) * elementBits) / 8);
  }
}

/** @internal An instruction's memory operands, not yet read. */
export interface DeferredAccesses {
  /** Whether any of them is. */
  readonly isOrdered: boolean;
  read(): readonly MemoryOperand[];
}
