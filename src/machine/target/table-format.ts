/**
 * What tools/generate-tables.cpp writes: a JSON object with one member to a line, sorted by key.
 * A file names a few hundred of a target's tens of thousands of opcodes and registers, so only
 * the member `Summary` is parsed at once. The others are found by binary search.
 */
export interface TableData extends TableSummary {
  /** The member whose key is `kind` and then `key`. */
  find<Kind extends keyof Members>(kind: Kind, key: string | number): Members[Kind] | undefined;
  /** Slow: it is for listings and errors. */
  opcodeNames?(): string[];
}

/** A field marked `*` is the index of a shared value. */
export interface Members {
  /** Opcodes, by name. Traits, signature and target flags are `*`. */
  o: [
    id: number,
    traits: number,
    signature: number,
    targetFlags: number,
    size: number,
    schedulingClass: number,
  ];
  /** Timings, by CPU. Both are `*`: lists by scheduling class, negative where there is no one figure. */
  t: [latencies: number, resultCycles: number];
  /**
   * Issue rules, by CPU. `itineraries` is `*`: a list of `*` by scheduling class, empty if the CPU has none.
   * Each is the units of the first stage, and then a cycle and a bypass for each operand.
   */
  i: [issueWidth: number, itineraries: number];
  /** Pages of registers, by id over `REGISTERS_PER_PAGE`. */
  r: RegisterRow[];
  /** The ids of registers, by what precedes the first underscore in their names. */
  n: Runs;
  /** Register units, by id. Pressure sets are `*`. */
  u: [weight: number, pressureSets: number, registers: Runs];
  /** Shared values, by index. */
  s: string | SignatureRow;
}

export const REGISTERS_PER_PAGE = 16;

/** The three lists are `*`. Offsets are from the first unit, and from the register's own id. */
export type RegisterRow = [
  name: string,
  firstUnit: number,
  unitOffsets: number,
  partIndices: number,
  partOffsets: number,
  encoding: number,
  flags: number,
];

export interface TableSummary {
  /** The version of LLVM that the tables came from. */
  llvm: string;
  registerCount: number;
  unitCount: number;
  /** From index 1. */
  subRegisters: [name: string, offset: number, bits: number, laneMask: string][];
  classes: ClassRow[];
  banks: string[];
  /** The registers that each mask preserves. */
  masks: Record<string, Runs>;
  pressureSets: string[];
  operandFlags: string[];
  memoryFlags: string[];
  targetIndices: string[];
  features: [name: string, implied: Runs][];
  cpus: Record<string, Runs>;
  modes: ModeData[];
}

export type ClassRow = [
  name: string,
  members: Runs,
  subclasses: Runs,
  isAllocatable: boolean,
  weight: number,
  weightLimit: number,
  pressureSets: Runs,
];

export type SignatureRow = [
  defCount: number,
  /** `classes` has one entry, or one for each mode; -1 is no class. */
  operands: [type: number, flags: number, tiedTo: number, classes: number[]][],
  implicitDefs: number[],
  implicitUses: number[],
];

/** What differs between subtargets, as seen from an empty function. */
export interface ModeData {
  name: string;
  /** `TRIPLE:CPU:FEATURES`, as the generator was given it. */
  subtarget: string;
  features: Runs;
  reserved: Runs;
  /** What is reserved in a function with inline assembly and a frame of variable size and high alignment. */
  mayBeReserved: Runs;
  calleeSaved: Runs;
  stackPointer: number;
  /** The opcodes that open and close a call sequence. */
  callFrameOpcodes: string[];
  pressureLimits: Runs;
  classBits: Runs;
  spillSizes: Runs;
  /** Only for classes whose order is not that of their members. */
  allocationOrders: Record<string, Runs>;
}

/** A list of numbers: `4+2*3 9` is 4, 6, 8, 9. */
export type Runs = string;

export function expand(runs: Runs): number[] {
  const numbers: number[] = [];
  if (runs === '') return numbers;
  for (const run of runs.split(' ')) {
    const plus = run.indexOf('+');
    const star = run.indexOf('*');
    const first = Number.parseInt(run, 10);
    const step = plus < 0 ? 0 : Number(run.slice(plus + 1, star));
    const count = plus < 0 ? 1 : Number(run.slice(star + 1));
    for (let index = 0; index < count; index++) numbers.push(first + step * index);
  }
  return numbers;
}
