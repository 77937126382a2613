import type { Block, Instr, LiveUnits, Operand } from 'mirpipe';
import { bytesOf, isPinned, operationOf, whyNeverMerged } from 'mirpipe/codegen';
import { areIndependent, isBarrier } from './dependence';
import { Roles } from './roles';

/** Sets of a tail's instructions are bits of one integer. Longer tails are merged a stretch at a time. */
const WINDOW = 30;
/** How often to start again without a pair whose registers never came to agree. */
const RETRIES = 3;

/** The last instructions of a block, last first, and the orders in which they could run. */
export class Tail {
  readonly instrs: Instr[] = [];
  /** Undefined for an instruction that is never merged. */
  readonly operations: (string | undefined)[] = [];
  /** For each, those that it is known to have to stay above, and those that it is known to be able to pass. */
  private readonly followers = new Array<number>(WINDOW).fill(0);
  private readonly unrelated = new Array<number>(WINDOW).fill(0);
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
      this.operations.push(whyNeverMerged(instr) ? undefined : operationOf(instr, isPinned));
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

/** Instructions of two tails that compute the same, last first. */
export type Match = (readonly [kept: Instr, other: Instr])[];

export function bytesOfMatch(match: Match): number {
  return match.reduce((sum, [, other]) => sum + bytesOf(other), 0);
}

/** As many instructions as could end both blocks, in one order and with the registers of `kept`. */
export function matchTails(kept: Tail, other: Tail, liveOut: LiveUnits): Match {
  const pairs: [number, number][] = [];
  for (const [index, operation] of kept.operations.entries())
    for (const [at, candidate] of other.operations.entries())
      if (operation !== undefined && operation === candidate) pairs.push([index, at]);
  let best: Match = [];
  for (let attempt = 0; attempt <= RETRIES && pairs.length > 0; attempt++) {
    const roles = new Roles(kept.block.fn, liveOut);
    if (!roles.pass(kept.tested, other.tested)) break;
    const chosen: [number, number][] = [];
    let [taken, otherTaken, settled] = [0, 0, 0];
    const take = ([index, at]: [number, number]) =>
      kept.isReady(index, taken) &&
      other.isReady(at, otherTaken) &&
      roles.pass(kept.instrs[index].operands, other.instrs[at].operands);
    for (let pair = pairs.find(take); pair; pair = pairs.find(take)) {
      chosen.push(pair);
      taken |= 1 << pair[0];
      otherTaken |= 1 << pair[1];
      if (roles.renamed === 0) settled = chosen.length;
    }
    if (settled > best.length)
      best = chosen.slice(0, settled).map(([index, at]) => [kept.instrs[index], other.instrs[at]]);
    if (settled === chosen.length) break;
    pairs.splice(pairs.indexOf(chosen[settled]), 1);
  }
  return best;
}
