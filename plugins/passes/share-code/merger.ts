import { type Block, type Condition, LiveUnits, type MachineFunction, updateLiveness } from 'mirpipe';
import {
  blocksWithFrame,
  bytesOf,
  describeOperand,
  endsInBarrier,
  fallsThrough,
  forgetValuesPassedBy,
  invertExit,
  isPinned,
  mergeDetails,
  normalSuccessors,
  shapesFrame,
} from 'mirpipe/codegen';
import { getOrCreate, groupBy } from '../../support';
import type { ShareCodeContext } from './definition';
import { leadTo, normalExitOf, removeIfEmpty } from './flow';
import { bytesOfMatch, type Match, matchTails, Tail } from './tail';

/** How many others each tail is compared with, for each instruction that it could end with. */
const RIVALS = 8;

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
  private readonly framed: Set<Block>;
  /** What each block was like when it was last compared. */
  private readonly seen = new Map<Block, { ending: string; version: number }>();
  private readonly jumpBytes: number;

  constructor(
    private readonly fn: MachineFunction,
    private readonly context: ShareCodeContext,
  ) {
    this.framed = blocksWithFrame(fn);
    const forms = fn.target.sizes.branchForms(fn, undefined);
    const bytes = fn.instrs.reduce((sum, instr) => sum + bytesOf(instr), 0);
    const [short, long] = [forms[0], forms[forms.length - 1]];
    this.jumpBytes = bytes <= 2 * short.reach[1] ? short.bytes : (short.bytes + long.bytes) / 2;
  }

  /** Merges each block with at most one other. */
  run(): void {
    for (const [ending, blocks] of groupBy(this.fn.blocks, (block) => this.endingOf(block))) {
      if (blocks.length < 2 || !blocks.some((block) => this.isFresh(block, ending))) continue;
      const current = blocks.filter((block) => block.first && this.endingOf(block) === ending);
      if (current.length > 1) this.mergeAmong(current, ending);
    }
  }

  /** Equal for blocks that control leaves in the same way. */
  private endingOf(block: Block): string | undefined {
    if (block.successors.length === 0) {
      // With no successor in common, nothing else shows that the stack is the same in both.
      if (block.instrs.some(shapesFrame) && !block.isReturn) return undefined;
      return block.isReturn ? 'return' : `stop ${this.framed.has(block)}`;
    }
    const exit = normalExitOf(block);
    if (!exit) return undefined;
    const { otherwise, taken = otherwise } = exit;
    return `${Math.min(otherwise.id, taken.id)} ${Math.max(otherwise.id, taken.id)}`;
  }

  private isFresh(block: Block, ending: string): boolean {
    const seen = this.seen.get(block);
    return seen?.ending !== ending || seen.version !== block.version;
  }

  private mergeAmong(blocks: readonly Block[], ending: string): void {
    const isFresh = (block: Block) => this.isFresh(block, ending);
    if (!blocks.some(isFresh)) return;
    const liveOut = new LiveUnits(this.fn).addPristines();
    for (const block of blocks) liveOut.addLiveOuts(block);
    const buckets = new Map<string, Tail[]>();
    const candidates: Candidate[] = [];
    const tails = blocks.map(tailOf);
    const common = commonOperations(tails);
    for (const tail of tails) {
      const rivals = new Set<Tail>();
      for (const [index, operation] of tail.operations.entries()) {
        if (!common.has(operation) || !tail.isReady(index, 0)) continue;
        const bucket = getOrCreate(buckets, `${tail.test} ${operation}`, () => []);
        for (const rival of bucket.slice(-RIVALS)) if (rival !== tail) rivals.add(rival);
        bucket.push(tail);
      }
      for (const rival of rivals) {
        if (!isFresh(tail.block) && !isFresh(rival.block)) continue;
        // The block that falls into its successor keeps the code, so that the layout stays good.
        const [kept, other] =
          fallsThrough(rival.block) && !fallsThrough(tail.block) ? [rival, tail] : [tail, rival];
        const match = matchTails(kept, other, liveOut);
        if (match.length > 0)
          candidates.push({ kept, other, match, saving: this.savingOf(kept, other, match) });
      }
    }
    for (const block of blocks) this.seen.set(block, { ending, version: block.version });
    const merged = new Set<Tail>();
    for (const candidate of candidates.sort((first, second) => second.saving - first.saving)) {
      const { kept, other, saving } = candidate;
      if (saving < -this.jumpBytes || merged.has(kept) || merged.has(other)) continue;
      if ([kept, other].some(({ block }) => isFresh(block) || this.endingOf(block) !== ending)) continue;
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
    if (this.framed.has(kept)) this.framed.add(shared);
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

/** Those that several tails have. Only for these is it worth learning what they depend on. */
function commonOperations(tails: readonly Tail[]): Set<string | undefined> {
  const owners = new Map<string, Tail>();
  const common = new Set<string>();
  for (const tail of tails)
    for (const operation of tail.operations)
      if (operation !== undefined && getOrCreate(owners, operation, () => tail) !== tail)
        common.add(operation);
  return common;
}

function tailOf(block: Block): Tail {
  const exit = block.successors.length > 0 ? normalExitOf(block) : undefined;
  const [branch] = block.terminators;
  if (!exit || !branch) return new Tail(block, block.last);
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
