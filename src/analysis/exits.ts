import type { Block } from '../machine/block';
import { Trait } from '../machine/target/opcode';
import type { Condition } from '../machine/target/rules/branches';

/** Where a block's branches send control, wherever the block is placed. */
export interface BlockExit {
  /** Where it goes if `condition` holds. An unconditional exit has neither. */
  readonly taken?: Block;
  readonly condition?: Condition;
  /** Where it goes otherwise, by a jump or by falling through. */
  readonly otherwise: Block;
}

/** Undefined if the target cannot rewrite the block's branches, or if control never gets past its end. */
export function exitOf(block: Block): BlockExit | undefined {
  const branches = block.fn.target.branches.analyze(block);
  if (!branches) return undefined;
  if (branches.kind === 'jump') return { otherwise: branches.target };
  const isConditional = branches.kind === 'conditional';
  const otherwise = (isConditional && branches.otherwise) || block.next;
  // After a call that does not return, the next block is no successor, or is one only as a landing pad.
  if (!otherwise || otherwise.isLandingPad || !block.successors.includes(otherwise)) return undefined;
  return isConditional ? { taken: branches.target, condition: branches.condition, otherwise } : { otherwise };
}

/** The exit of a block whose terminators do nothing but choose between its one or two successors. */
export function plainExitOf(block: Block): BlockExit | undefined {
  if (!block.terminators.every((end) => end.isBranch && end.defs.length === 0)) return undefined;
  const exit = exitOf(block);
  return exit && leadsOnlyTo(exit, block.successors) ? exit : undefined;
}

/** Whether the block has one successor, and gets there by falling through or by a jump that can be dropped. */
export function goesStraightOn(block: Block): boolean {
  const exit = block.successors.length === 1 && exitOf(block);
  return !!exit && !exit.taken && block.terminators.every((end) => end.isBranch);
}

/** Whether the exit has exactly one edge to each of these blocks. */
export function leadsOnlyTo({ taken, otherwise }: BlockExit, blocks: readonly Block[]): boolean {
  return taken !== otherwise && blocks.length === (taken ? 2 : 1) && blocks.includes(otherwise);
}

/** The same exit under the opposite condition, if the target has one. */
export function invertExit({ taken, condition, otherwise }: BlockExit): BlockExit | undefined {
  const opposite = condition && otherwise.fn.target.branches.invert(condition);
  return taken && opposite && { taken: otherwise, condition: opposite, otherwise: taken };
}

/** Whether control never runs off the block's end. */
export function endsInBarrier({ lastReal, fn }: Block): boolean {
  return lastReal?.has(Trait.barrier) === true && !fn.target.instrs.isPredicated(lastReal);
}

/** Whether control can pass from the block to the next one with no branch taken. */
export function fallsThrough(block: Block): boolean {
  return block.next !== undefined && block.successors.includes(block.next) && !endsInBarrier(block);
}

/** The successors that control reaches without an exception. */
export function normalSuccessors({ successors }: Block): Block[] {
  return successors.filter((successor) => !successor.isLandingPad);
}
