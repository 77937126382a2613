import type { Block, Condition, Instr, LiveUnits, Operand } from 'mirpipe';
import { bytesOf, describeOperand, invertExit, isPinned } from 'mirpipe/codegen';
import { areIndependent, isBarrier } from './dependence';
import { normalExitOf } from './flow';
import { hashOf, UNIQUE } from './operations';
import { Roles } from './roles';

/** Sets of a tail's instructions are bits of one integer. Longer tails are merged a stretch at a time. */
const WINDOW = 30;
/** How often to start again without a pair whose registers never came to agree. */
const RETRIES = 3;

/** The last instructions of a block, last first, and the orders in which they could run. */
export class Tail {
  readonly instrs: Instr[] = [];
  readonly hashes: number[] = [];
  /** The number of each, once another tail is seen to have its hash. */
  readonly operations: number[] = [];
  /** For each, those that it is known to have to stay above, and those that it is known to be able to pass. */
  private readonly followers: number[] = [];
  private readonly unrelated: number[] = [];
  /** Whether the block has no other code. */
  readonly isWhole: boolean;

  /** `end` is the last instruction that counts. */
  constructor(
    readonly block: Block,
    end: Instr | undefined,
    /** What the block's branch reads. */
    readonly tested: readonly Operand[] = [],
    /** Equal for blocks whose branches make one choice, given equal values in those. */
    readonly test = '',
  ) {
    let instr = end;
    for (
      ;
      instr && (instr.isDebug || (this.instrs.length < WINDOW && !isBarrier(instr)));
      instr = instr.previous
    ) {
      if (instr.isDebug) continue;
      this.instrs.push(instr);
      this.hashes.push(hashOf(instr, false));
      this.operations.push(UNIQUE);
      this.followers.push(0);
      this.unrelated.push(0);
    }
    this.isWhole = instr === undefined;
  }

  /** Whether the instruction at `index` could be the last of those that are not in `taken`. */
  isReady(index: number, taken: number): boolean {
    if (taken & (1 << index)) return false;
    let free = this.unrelated[index];
    for (let at = index - 1; at >= 0; at--) {
      const bit = 1 << at;
      if ((taken | free) & bit) continue;
      if (this.followers[index] & bit || this.mustPrecede(index, at)) {
        this.followers[index] |= bit;
        break;
      }
      free |= bit;
    }
    this.unrelated[index] = free;
    return ((taken | free) & ((1 << index) - 1)) === (1 << index) - 1;
  }

  private mustPrecede(index: number, at: number): boolean {
    return this.instrs[at].isTerminator || !areIndependent(this.instrs[index], this.instrs[at]);
  }
}

/** Undefined if the block's branches cannot be rewritten. */
export function tailOf(block: Block): Tail | undefined {
  if (block.successors.length === 0) return new Tail(block, block.last);
  const exit = normalExitOf(block);
  if (!exit) return undefined;
  const [branch] = block.terminators;
  if (!branch) return new Tail(block, block.last);
  if (!exit.taken) return new Tail(block, branch.previous);
  // Whichever way round blocks have their branches, all speak of the edge to the lower-numbered successor.
  const { taken, condition } = (exit.otherwise.id < exit.taken.id && invertExit(exit)) || exit;
  const { opcode, operands } = condition as Condition;
  const tested = [
    ...operands.filter(({ kind }) => kind !== 'block'),
    ...branch.uses.filter((use) => use.isImplicit),
  ];
  const test = [taken?.id, opcode, ...tested.map((operand) => describeOperand(operand, isPinned))].join();
  return new Tail(block, branch.previous, tested, test);
}

/** Instructions of two tails that compute the same, last first. */
export type Match = (readonly [kept: Instr, other: Instr])[];

export function bytesOfMatch(match: Match): number {
  return match.reduce((sum, [, other]) => sum + bytesOf(other), 0);
}

/** As many instructions as could end both blocks, in one order and with the registers of `kept`. */
export function matchTails(kept: Tail, other: Tail, liveOut: LiveUnits): Match {
  // Each is an index of `kept` times `WINDOW`, plus one of `other`.
  const pairs: number[] = [];
  for (let index = 0; index < kept.operations.length; index++) {
    const operation = kept.operations[index];
    for (let at = 0; operation !== UNIQUE && at < other.operations.length; at++)
      if (operation === other.operations[at]) pairs.push(index * WINDOW + at);
  }
  let best: Match = [];
  for (let attempt = 0; attempt <= RETRIES && pairs.length > 0; attempt++) {
    const roles = new Roles(kept.block.fn, liveOut);
    if (!roles.pass(kept.tested, other.tested)) break;
    const chosen: number[] = [];
    const match: Match = [];
    let taken = 0;
    let otherTaken = 0;
    let settled = 0;
    for (let next = 0; next < pairs.length; ) {
      const pair = pairs[next++];
      const index = (pair / WINDOW) | 0;
      const at = pair % WINDOW;
      if (!kept.isReady(index, taken) || !other.isReady(at, otherTaken)) continue;
      if (!roles.pass(kept.instrs[index].operands, other.instrs[at].operands)) continue;
      chosen.push(pair);
      match.push([kept.instrs[index], other.instrs[at]]);
      taken |= 1 << index;
      otherTaken |= 1 << at;
      if (roles.renamed === 0) settled = chosen.length;
      next = 0;
    }
    if (settled > best.length) best = match.slice(0, settled);
    if (settled === chosen.length) break;
    pairs.splice(pairs.indexOf(chosen[settled]), 1);
  }
  return best;
}
