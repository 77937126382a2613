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
  constructor(
    /** A union of `MemoryFlag` bits. */
    readonly flags: number,
    /** The target's own flags, with their quotes. */
    readonly targetFlags: readonly string[],
    /** The synchronisation scope and orderings of an atomic access. */
    readonly atomicity: readonly string[],
    /** A GlobalISel type, such as `s32`; absent if the size is unknown. */
    readonly type: string | undefined,
    readonly addressKind: AddressKind,
    /** The base address as MIR spells it, such as `%ir.p` or `%stack.0`. */
    readonly address: string | undefined,
    readonly offset: number | bigint,
    /** The rest, such as `align 8` and `!tbaa !3`. */
    readonly attributes: readonly string[],
  ) {}

  get isLoad(): boolean {
    return (this.flags & MemoryFlag.load) !== 0;
  }

  get isStore(): boolean {
    return (this.flags & MemoryFlag.store) !== 0;
  }

  /** Whether the access is volatile or an ordered atomic, so that it must keep its place. */
  get isOrdered(): boolean {
    if (this.flags & MemoryFlag.volatile) return true;
    return this.atomicity.some((word) => word !== 'unordered' && !word.startsWith('syncscope'));
  }

  /** The id of the stack object that the address is in. */
  get objectId(): number {
    return Number(this.address?.split('.')[1]);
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
