import type { Block, BlockExit } from 'mirpipe';
import {
  countInstrs,
  endsInBarrier,
  findCopyObstacle,
  invertExit,
  plainExitOf,
  Trait,
} from 'mirpipe/codegen';
import type { Trace } from './definition';

/** Where the jump that ends the block goes, if there is one. */
export function jumpTarget(block: Block): Block | undefined {
  return endsInBarrier(block) ? plainExitOf(block)?.otherwise : undefined;
}

/**
 * Each start of the likeliest path from the jump's target. In a copy, every branch leaves the path and
 * the code falls through along it, so only a run that gets to its end may still need a jump.
 */
export function tracesFrom(from: Block, frequency: number, sizeLimit: number): Trace[] {
  const traces: Trace[] = [];
  const blocks: Block[] = [];
  let [size, growth] = [0, -1];
  /** The share of runs that gets this far, and the jumps that an average run has saved. */
  let [share, saved] = [1, 1];
  let isOnlyEntry = true;
  for (let block = jumpTarget(from); block && block !== from && !blocks.includes(block); ) {
    const exit = plainExitOf(block);
    const jumps = Number(exit !== undefined && endsInBarrier(block));
    const own = countInstrs(block, sizeLimit + 1) - jumps;
    size += own;
    if (size > sizeLimit || blocks.length > sizeLimit || !canCopyBlock(block, exit)) break;
    blocks.push(block);
    isOnlyEntry &&= block.predecessors.length === 1 && !block.isAddressTaken;
    growth += isOnlyEntry ? -jumps : own;
    if (!exit) {
      traces.push({ from, blocks, growth, saving: frequency * saved });
      break;
    }
    if (jumps > 0) saved += share * block.probabilityOf(exit.otherwise);
    const last = lastSuccessor(block, exit, from.next);
    const jumping = isFree(last, from.next) ? 0 : share * block.probabilityOf(last);
    const saving = frequency * (saved - jumping);
    traces.push({ from, blocks: [...blocks], growth: growth + Number(last !== from.next), saving });
    const onward = likelierSuccessor(block, exit);
    share *= block.probabilityOf(onward);
    block = onward;
  }
  return traces.filter(({ saving }) => saving > 0);
}

function canCopyBlock(block: Block, exit: BlockExit | undefined): boolean {
  const isPlain = exit
    ? exit.condition === undefined || invertExit(exit) !== undefined
    : endsInBarrier(block) &&
      block.terminators.length === 1 &&
      !block.successors.some((other) => other.isLandingPad);
  const { fn } = block;
  const addsPrologue =
    !fn.target.frames.allowsSeveralPrologues(fn) &&
    block.instrs.some((instr) => instr.flags.includes('frame-setup') && !instr.has(Trait.meta));
  return isPlain && !addsPrologue && block !== block.fn.entry && findCopyObstacle(block) === undefined;
}

function likelierSuccessor(block: Block, { taken, otherwise }: BlockExit): Block {
  return taken && block.probabilityOf(taken) > block.probabilityOf(otherwise) ? taken : otherwise;
}

/** The successor that the last block of a copy gets to with no branch taken, or else by a jump. */
export function lastSuccessor(block: Block, exit: BlockExit, next: Block | undefined): Block {
  const { taken, otherwise } = exit;
  if (!taken) return otherwise;
  if (isFree(taken, next) || isFree(otherwise, next)) return next as Block;
  return likelierSuccessor(block, exit) === taken ? otherwise : taken;
}

/** Falling into an aligned block runs its padding, which costs as much as a jump. */
function isFree(block: Block, next: Block | undefined): boolean {
  return block === next && !block.attributes.alignment;
}
