import { type Block, LiveUnits, type MachineFunction, updateLiveness } from 'mirpipe';
import {
  blocksWithFrame,
  bytesOf,
  endsInBarrier,
  fallsThrough,
  forgetValuesPassedBy,
  isPinned,
  mergeDetails,
  normalSuccessors,
  shapesFrame,
} from 'mirpipe/codegen';
import { getOrCreate, groupBy } from '../../support';
import type { ShareCodeContext } from './definition';
import { leadTo, removeIfEmpty } from './flow';
import { Operations, UNIQUE } from './operations';
import { bytesOfMatch, type Match, matchTails, type Tail, tailOf } from './tail';

/** How many others each tail is compared with, for each instruction that it could end with. */
const RIVALS = 8;

/** The ways to leave a block that has no successors. */
enum Ending {
  return = -1,
  stop = -2,
  stopWithFrame = -3,
}

interface Sighting {
  readonly ending: number;
  readonly version: number;
  readonly tail: Tail | undefined;
}

interface Candidate {
  readonly kept: Tail;
  readonly other: Tail;
  readonly match: Match;
  readonly saving: number;
}

/**
 * Merges the tails of blocks that go on in the same way. Unlike llc's branch folder, it takes instructions
 * in any order that their dependences allow, and with any registers for values that die in the tail:
 *
 *     $w8 = LOAD $x19       $w0 = MOV 2                $w0 = MOV 1     $w0 = MOV 2
 *     STORE $w8, $x20       $w9 = LOAD $x19     =>             \       /
 *     $w0 = MOV 1           STORE $w9, $x20                 $w8 = LOAD $x19
 *                \         /                                STORE $w8, $x20
 */
export class Merger {
  private readonly operations = new Operations(isPinned);
  /** By block id, what each block was like when it was last compared. */
  private readonly seen: (Sighting | undefined)[];
  private readonly jumpBytes: number;
  private framed: Set<Block> | undefined = undefined;

  constructor(
    private readonly fn: MachineFunction,
    private readonly context: ShareCodeContext,
  ) {
    this.seen = new Array(fn.blockIdBound).fill(undefined);
    this.jumpBytes = usualJumpBytes(fn);
  }

  /** Merges each block with at most one other. */
  run(): void {
    for (const [ending, blocks] of groupBy(this.fn.blocks, (block) => this.endingOf(block))) {
      if (blocks.length < 2 || !blocks.some((block) => this.isFresh(block, ending))) continue;
      const tails: Tail[] = [];
      const fresh = new Set<Tail>();
      for (const block of blocks) {
        if (!block.first || this.endingOf(block) !== ending) continue;
        const isFresh = this.isFresh(block, ending);
        if (isFresh) this.seen[block.id] = { ending, version: block.version, tail: tailOf(block) };
        const tail = this.seen[block.id]?.tail;
        if (tail) tails.push(tail);
        if (tail && isFresh) fresh.add(tail);
      }
      if (tails.length > 1 && fresh.size > 0) this.mergeBest(this.candidatesAmong(tails, fresh), ending);
    }
  }

  /** Equal for blocks that control leaves in the same way, if their branches can be rewritten. */
  private endingOf(block: Block): number | undefined {
    const { successors } = block;
    if (successors.length === 0) {
      if (block.isReturn) return Ending.return;
      // With no successor in common, nothing else shows that the stack is the same in both.
      if (block.instrs.some(shapesFrame)) return undefined;
      this.framed ??= blocksWithFrame(this.fn);
      return this.framed.has(block) ? Ending.stopWithFrame : Ending.stop;
    }
    let low = -1;
    let high = -1;
    for (let index = 0; index < successors.length; index++) {
      const { id, isLandingPad } = successors[index];
      if (isLandingPad) continue;
      if (low !== high) return undefined;
      low = low < 0 ? id : Math.min(low, id);
      high = Math.max(high, id);
    }
    // Numbering the pairs in a triangle gives no two the same.
    return low < 0 ? undefined : (high * (high + 1)) / 2 + low;
  }

  private isFresh(block: Block, ending: number): boolean {
    const seen = this.seen[block.id];
    return seen?.ending !== ending || seen.version !== block.version;
  }

  private candidatesAmong(tails: readonly Tail[], fresh: ReadonlySet<Tail>): Candidate[] {
    const shared = sharedHashes(tails);
    const buckets = new Map<string, Tail[]>();
    const candidates: Candidate[] = [];
    let liveOut: LiveUnits | undefined;
    for (const tail of tails) {
      const { hashes, operations, instrs } = tail;
      const rivals: Tail[] = [];
      for (let index = 0; index < hashes.length; index++) {
        if (!shared.has(hashes[index])) continue;
        if (operations[index] === UNIQUE) operations[index] = this.operations.numberOf(instrs[index]);
        if (operations[index] === UNIQUE || !tail.isReady(index, 0)) continue;
        const bucket = getOrCreate(buckets, `${tail.test} ${operations[index]}`, () => []);
        for (const rival of bucket.slice(-RIVALS))
          if (rival !== tail && !rivals.includes(rival)) rivals.push(rival);
        bucket.push(tail);
      }
      for (const rival of rivals) {
        if (!fresh.has(tail) && !fresh.has(rival)) continue;
        // The block that falls into its successor keeps the code, so that the layout stays good.
        const kept = fallsThrough(rival.block) && !fallsThrough(tail.block) ? rival : tail;
        const other = kept === tail ? rival : tail;
        liveOut ??= tails.reduce(
          (live, { block }) => live.addLiveOuts(block),
          new LiveUnits(this.fn).addPristines(),
        );
        const match = matchTails(kept, other, liveOut);
        if (match.length > 0)
          candidates.push({ kept, other, match, saving: this.savingOf(kept, other, match) });
      }
    }
    return candidates;
  }

  private mergeBest(candidates: Candidate[], ending: number): void {
    const merged = new Set<Tail>();
    for (const candidate of candidates.sort((first, second) => second.saving - first.saving)) {
      const { kept, other, saving } = candidate;
      if (saving < -this.jumpBytes || merged.has(kept) || merged.has(other)) continue;
      if ([kept, other].some(({ block }) => this.isFresh(block, ending) || this.endingOf(block) !== ending))
        continue;
      if (!this.approves(candidate)) continue;
      merged.add(kept).add(other);
      this.merge(candidate);
    }
  }

  private savingOf(kept: Tail, other: Tail, match: Match): number {
    const bytes = bytesOfMatch(match) + (other.test ? bytesOf(other.block.terminators[0]) : 0);
    const endsInJump = ({ block }: Tail) => block.lastReal?.isBranch && endsInBarrier(block);
    const isEmptied = ({ isWhole, instrs, block }: Tail) =>
      isWhole && instrs.length === match.length && !(block.previous && fallsThrough(block.previous));
    const needsNoNewJump =
      normalSuccessors(other.block).length === 1 ||
      [kept, other].some((tail) => endsInJump(tail) || isEmptied(tail));
    return needsNoNewJump ? bytes : bytes - this.jumpBytes;
  }

  private approves({ kept, other, match, saving }: Candidate): boolean {
    const { context } = this;
    const instrs = match.map(([, instr]) => instr).reverse();
    return context.decide(
      'merge-tail',
      saving >= context.options.minimumSaving,
      {
        kept: kept.block,
        other: other.block,
        instrs,
        saving,
      },
      () => ({
        applied: 'TailMerged',
        refused: 'TailKept',
        message: `sharing ${instrs.length} instructions with ${kept.block} saves ${saving} bytes`,
        instr: instrs[0],
        to: kept.block,
      }),
    );
  }

  private merge({ kept: { block: kept }, other: { block: other }, match, saving }: Candidate): void {
    const shared = this.fn.createBlock(kept);
    if (this.framed?.has(kept)) this.framed.add(shared);
    const { terminators } = kept;
    for (const [instr, twin] of match.toReversed()) {
      mergeDetails([instr, twin]);
      for (const moved of [instr, twin]) forgetValuesPassedBy(moved, 'next');
      shared.append(instr);
      twin.erase();
    }
    for (const instr of terminators) shared.append(instr);
    for (const successor of normalSuccessors(kept))
      shared.addSuccessor(successor, (kept.probabilityOf(successor) + other.probabilityOf(successor)) / 2);
    for (const block of [kept, other]) leadTo(block, shared);
    updateLiveness([shared], [kept, other]);
    for (const block of [kept, other]) removeIfEmpty(block);
    this.context.count('NumTails');
    this.context.count('NumBytesSaved', Math.floor(saving));
  }
}

/** Those that several tails have. Only such instructions are worth describing, and learning what they depend on. */
function sharedHashes(tails: readonly Tail[]): Set<number> {
  const owners = new Map<number, Tail>();
  const shared = new Set<number>();
  for (const tail of tails) {
    for (const hash of tail.hashes) {
      const owner = owners.get(hash);
      if (!owner) owners.set(hash, tail);
      else if (owner !== tail) shared.add(hash);
    }
  }
  return shared;
}

/** In a function that is too large for all jumps to be short, about half are. */
function usualJumpBytes(fn: MachineFunction): number {
  const forms = fn.target.sizes.branchForms(fn, undefined);
  const [short, long] = [forms[0], forms[forms.length - 1]];
  let room = 2 * short.reach[1];
  for (let block: Block | undefined = fn.entry; block && room >= 0 && short !== long; block = block.next)
    for (let instr = block.first; instr; instr = instr.next) room -= bytesOf(instr);
  return room < 0 ? (short.bytes + long.bytes) / 2 : short.bytes;
}
