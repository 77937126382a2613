/**
 * What tools/generate-tables.cpp writes. Large tables are rows of text, decoded when first used:
 * a file names a few hundred of a target's tens of thousands of opcodes.
 */
export interface TableData {
  /** The version of LLVM that the tables came from. */
  llvm: string;
  /** Text that rows share. A field marked `*` below is an index into it. */
  pool: string[];
  /** `name traits* signature* targetFlags* size`, sorted by name. */
  opcodes: string[];
  /** `name firstUnit unitOffsets* subRegisterIndices* subRegisterOffsets* encoding flags`, by id. */
  registers: string[];
  /** For each register unit, an index into the pool: its weight, then its pressure sets. */
  units: number[];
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
  features: Runs;
  reserved: Runs;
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
    const [first, step = 0, count = 1] = run.split(/[+*]/).map(Number);
    for (let index = 0; index < count; index++) numbers.push(first + step * index);
  }
  return numbers;
}
