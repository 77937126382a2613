// The numbers in the messages between mirpipe and its bridge. bridge/connection.h and bridge/visit.h have the same.

/** What LLVM tells. It then answers questions until it gets a reply. */
export enum Event {
  /** The target and its passes. The reply is every stop and skip that a route may have, and where to end. */
  pipeline,
  /** The name, signature and size of each function that has no route yet. The reply is their routes. */
  functions,
  /** A function's code, at one of its stops. The reply is the rest of its route, and the edits. */
  point,
  end,
  /** What has changed in a function, at one of its watches. The reply is its route, and whether remarks are wanted. */
  watch,
  /** A question of one of LLVM's passes. The reply is the verdict. No bell is rung for what follows, until `rest`. */
  decision,
  rest,
}

export enum DecisionBit {
  priority = 1 << 0,
  evict = 1 << 1,
  /** For a strategy that derives from `GenericScheduler`, or from `ConvergingVLIWScheduler`. */
  pick = 1 << 2,
  vliwPick = 1 << 3,
}

export enum Command {
  reply,
  failure,
  irQuestion,
  headerQuestion,
  accessesQuestion,
  namesQuestion,
  mirQuestion,
  passQuestion,
}

/** LLVM's kinds of operand, in its order. */
export const OPERAND_KINDS = [
  'register',
  'immediate',
  'typed-integer',
  'float',
  'block',
  'stack-object',
  'constant-pool',
  'target-index',
  'jump-table',
  'external-symbol',
  'global',
  'block-address',
  'register-mask',
  'live-out',
  'metadata',
  'mc-symbol',
  'cfi',
  'intrinsic',
  'predicate',
  'shuffle-mask',
  'debug-instr-ref',
  'lane-mask',
] as const;

/** The first word of an operand. A register's flags are the model's own bits. */
export enum OperandWord {
  register = 0,
  immediate = 1,
  block = 4,
  stackObject = 5,
  subRegister = 28,
  fixedObject = 29,
  /** In edits: an operand that LLVM sent, by its place among those. */
  sent = 30,
  /** In edits: as MIR spells it. */
  text = 31,
  kindBits = (1 << 5) - 1,
  hasTargetFlags = 1 << 5,
  isTied = 1 << 6,
  flagsShift = 7,
  flagBits = 255,
  subRegisterShift = 16,
}

/** LLVM's flags of an instruction, by bit. The two with no name tie it to its bundle. */
export const INSTR_FLAGS =
  `frame-setup frame-destroy - - nnan ninf nsz arcp contract afn reassoc nuw nsw exact
  nofpexcept nomerge unpredictable noconvergent nneg disjoint nusw samesign inbounds`.split(/\s+/);

export enum InstrWord {
  followsInBundle = 1 << 2,
  leadsInBundle = 1 << 3,
  isOrdered = 1 << 29,
  /** In edits, only if the annotations have changed. */
  isAnnotated = 1 << 30,
}

export enum BlockWord {
  isLandingPad = 1 << 0,
  isFuncletEntry = 1 << 1,
  isScopeEntry = 1 << 2,
  isInlineAsmTarget = 1 << 3,
  isAddressTaken = 1 << 4,
  isIrAddressTaken = 1 << 5,
  hasSection = 1 << 6,
}

/** In place of a number: there is no such thing, or a text follows. */
export const ABSENT = -1;
export const IN_TEXT = -2;
