import {
  type Block,
  type BlockExit,
  countInstrs,
  findCopyObstacle,
  invertExit,
  plainExitOf,
  Trait,
} from 'mirpipe';
import type { Trace } from './definition';

/** Where the jump that ends the block goes, if there is one. */
export function jumpTarget(block: Block): Block | undefined {
  const exit = block.fn.target.branches.analyze(block);
  const target = exit?.kind === 'conditional' ? exit.otherwise : exit?.kind === 'jump' && exit.target;
  return target && plainExitOf(block) ? target : undefined;
}

/**
 * Each start of the likeliest path from the jump's target. In a copy, every branch leaves the path and
 * the code falls through along it, so only a run that gets to its end may still need a jump.
 */
export function tracesFrom(from: Block, frequency: number, sizeLimit: number): Trace[] {
  const traces: Trace[] = [];
  const blocks: Block[] = [];
  let [size, growth] = [0, -1];
  /** The share of runs that gets this far, and the jumps that an average run has been spared. */
  let [share, spared] = [1, 1];
  let isOnlyEntry = true;
  for (let block = jumpTarget(from); block && block !== from && !blocks.includes(block); ) {
    const exit = plainExitOf(block);
    const jumps = exit ? Number(jumpTarget(block) !== undefined) : 0;
    const own = countInstrs(block, sizeLimit + 1) - jumps;
    size += own;
    if (size > sizeLimit || blocks.length > sizeLimit || !canCopy(block, exit)) break;
    blocks.push(block);
    isOnlyEntry &&= block.predecessors.length === 1 && !block.isAddressTaken;
    growth += isOnlyEntry ? -jumps : own;
    if (!exit) {
      traces.push({ from, blocks, growth, saving: frequency * spared });
      break;
    }
    if (jumps > 0) spared += share * block.probabilityOf(exit.otherwise);
    const last = lastSuccessor(block, exit, from.next);
    const jumping = isFree(last, from.next) ? 0 : share * block.probabilityOf(last);
    const saving = frequency * (spared - jumping);
    traces.push({ from, blocks: [...blocks], growth: growth + Number(last !== from.next), saving });
    const onward = likelierSuccessor(block, exit);
    share *= block.probabilityOf(onward);
    block = onward;
  }
  return traces.filter(({ saving }) => saving > 0);
}

function canCopy(block: Block, exit: BlockExit | undefined): boolean {
  const last = block.lastReal;
  const isEnd = last?.has(Trait.barrier) && !block.fn.target.instrs.isPredicated(last);
  const isPlain = exit
    ? exit.condition === undefined || invertExit(exit) !== undefined
    : isEnd && block.terminators.length === 1 && !block.successors.some((other) => other.isLandingPad);
  const { fn } = block;
  const addsPrologue =
    !fn.target.frames.allowsSeveralPrologues(fn) &&
    block.instrs.some((instr) => instr.flags.includes('frame-setup') && !instr.has(Trait.meta));
  return (
    isPlain === true && !addsPrologue && block !== block.fn.entry && findCopyObstacle(block) === undefined
  );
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
