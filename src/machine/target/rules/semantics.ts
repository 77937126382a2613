// The language in which a target says what its integer instructions compute.

/** A number stands for a constant as wide as the value that it is combined with. */
export type BitsLike = Bits | number | bigint;

/** A bit vector of a fixed width. Operations wrap round, as SMT-LIB's do. A truth value has one bit. */
export interface Bits {
  readonly width: number;
  plus(other: BitsLike): Bits;
  minus(other: BitsLike): Bits;
  times(other: BitsLike): Bits;
  /** Rounds towards zero. Select another result for a divisor of zero. */
  dividedBy(other: BitsLike, isSigned: boolean): Bits;
  negated(): Bits;
  and(other: BitsLike): Bits;
  or(other: BitsLike): Bits;
  xor(other: BitsLike): Bits;
  not(): Bits;
  /** A count of the width or more shifts every bit out. */
  shiftLeft(count: BitsLike): Bits;
  shiftRight(count: BitsLike, isSigned: boolean): Bits;
  /** The count is at most the width. */
  rotateRight(count: BitsLike): Bits;
  equals(other: BitsLike): Bits;
  lessThan(other: BitsLike, isSigned: boolean): Bits;
  /** Of a truth value. */
  select(ifTrue: Bits, ifFalse: BitsLike): Bits;
  slice(low: number, width: number): Bits;
  bit(position: number): Bits;
  /** The top bit. */
  sign(): Bits;
  /** Cuts or extends it. */
  resize(width: number, isSigned?: boolean): Bits;
  /** This value above the other. */
  concat(low: Bits): Bits;
  countOnes(): Bits;
  leadingZeros(): Bits;
  /** Reverses the order of its groups of so many bits. */
  reverse(groupWidth: number): Bits;
}

/** An operand's index, or the name of a register that the opcode implies. */
export type Place = number | string;

/** The operations for which MIR has flags such as `nsw`, `exact` and `disjoint`. */
export type FlaggedOperation = 'add' | 'subtract' | 'multiply' | 'shift left' | 'shift right' | 'or';

/**
 * One instruction, as its semantics sees it. All reads come before any write. If an operand is not what
 * is asked for, the instruction stays an unknown function.
 */
export interface Execution {
  constant(value: number | bigint, width: number): Bits;
  /** What the architecture leaves unspecified. */
  undefined(width: number): Bits;
  kindOf(index: number): 'register' | 'absent' | 'immediate' | 'symbol';
  isRegister(index: number, name: string): boolean;
  /** The low bits of a register. */
  read(place: Place, width: number): Bits;
  /** Give the range that the encoding holds: beyond it, the assembler may drop bits without a word. */
  immediate(index: number, least: number | bigint, most: number | bigint): bigint;
  /** The address of a global, a stack object or the like, whose target flags must be these. */
  symbol(index: number, targetFlags?: string): Bits;
  load(address: Bits, width: number): Bits;
  write(place: Place, value: Bits): void;
  store(address: Bits, value: Bits): void;
  /** For a branch, whose operands are those of its `Condition`. */
  branchIf(condition: Bits): void;
  /** Says what the instruction's flags are about, so that no counterexample breaks their promise. */
  flagsConcern(operation: FlaggedOperation, first: Bits, second: Bits): void;
  /** Leaves the instruction an unknown function. */
  refuse(): never;
}

/** Opcodes, and what each does. The function is given the pattern's groups. */
export type Family = readonly [opcodes: RegExp, execute: (cpu: Execution, ...groups: string[]) => void];

export interface Semantics {
  /** The first that matches counts. */
  readonly families: readonly Family[];
  /** Where integer arguments arrive, in order. A counterexample respects their `signext` and `zeroext`. */
  readonly argumentRegisters: readonly string[];
}
