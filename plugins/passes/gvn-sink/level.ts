import type { Block, Instr, IrBlock, IrInstr } from 'mirpipe';

export type AnyBlock = Block | IrBlock;
export type AnyInstr = Instr | IrInstr;

/** All that the algorithm knows of IR or of MIR. A value is a string, equal only for the same value. */
export interface Level<B extends AnyBlock, I extends AnyInstr> {
  readonly name: 'ir' | 'mir';
  /** The blocks that can run, in reverse postorder. */
  readonly order: readonly B[];
  readonly canSplit: boolean;

  /** The predecessors that go nowhere else; none if nothing can be sunk into `join`. */
  sourcesOf(join: B): B[];
  /** A block's instructions last first, without its branch and debug instructions. */
  tailOf(block: B): Iterator<I, undefined>;
  incomingOf(phi: I): readonly (readonly [block: B, value: string])[];
  /** Equal for instructions that may do the same to different operands. */
  kindOf(instr: I): string;
  resultsOf(instr: I): string[];
  /** The values that it reads, in an order that instructions of one operation share. */
  operandsOf(instr: I): string[];
  /** For each result, the instruction of each use. Undefined if some use could not take a merged value. */
  usersOf(instr: I, join: B): I[][] | undefined;
  /** Whether the instruction is likely to leave no machine code. */
  isFree(instr: I): boolean;

  /** Why instructions of one kind cannot become one in `join`, if they cannot. */
  findObstacle(row: readonly I[], join: B): string | undefined;
  /** Whether a PHI can supply an operand. */
  canVary(row: readonly I[], operand: number): boolean;
  /** Is given a block's instructions last first, and says of each whether a block may start with it. */
  watchCuts(): (instr: I) => boolean;

  /** Sends `blocks` to `join` through a new block, and returns that. */
  split(join: B, blocks: readonly B[]): B;
  /** Makes the row's first instruction take an operand from a PHI of the whole row's. */
  supplyByPhi(row: readonly I[], operand: number, target: B): void;
  /** Moves the row's first instruction to the top of `target`, to stand for all of them. */
  merge(row: readonly I[], target: B): void;
  /** Removes a PHI that has the same value from every block. */
  foldPhi(phi: I): void;
}

export function allSame<Item>(items: readonly Item[]): boolean {
  return items.every((item) => item === items[0]);
}
