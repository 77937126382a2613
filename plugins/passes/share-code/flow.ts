import { type Block, type BlockExit, exitOf, retarget, setExit } from 'mirpipe';
import { fitBranchesToLayout, leadsOnlyTo, normalSuccessors, Trait } from 'mirpipe/codegen';

/** Undefined if the block's branches cannot be rewritten, or are not all that leads out of it but exceptions. */
export function normalExitOf(block: Block): BlockExit | undefined {
  const exit = block.terminators.every((instr) => instr.isBranch) ? exitOf(block) : undefined;
  return exit && leadsOnlyTo(exit, normalSuccessors(block)) ? exit : undefined;
}

/** Whether control reaches the block only along the edges from its predecessors. */
export function isOrdinary(block: Block): boolean {
  return block !== block.fn.entry && !block.isSideEntry && !block.isAddressTaken;
}

/** Ends the block with an exit to `target` alone, whatever it ended with. */
export function leadTo(block: Block, target: Block): void {
  for (const successor of normalSuccessors(block)) block.removeSuccessor(successor);
  block.addSuccessor(target, 1);
  setExit(block, { otherwise: target });
}

/** Whether every predecessor could go straight to `target`, and would still have a choice to make if it had one. */
export function canBypass(block: Block, target: Block): boolean {
  const canTurn = (from: Block) =>
    !from.successors.includes(target) && (normalExitOf(from) !== undefined || isTableJump(from, block));
  return block !== target && isOrdinary(block) && block.predecessors.every(canTurn);
}

function isTableJump({ terminators, fn }: Block, to: Block): boolean {
  return (
    terminators.length === 1 &&
    terminators[0].has(Trait.indirectBranch) &&
    [...fn.jumpTables.all.values()].some((entries) => entries.includes(to))
  );
}

/** Erases a block that has no code, if its predecessors can do without it. */
export function removeIfEmpty(block: Block): void {
  const exit = normalExitOf(block);
  if (!exit || exit.taken || block.instrs.some((instr) => !instr.isDebug && !instr.isBranch)) return;
  const { otherwise } = exit;
  if (!canBypass(block, otherwise)) return;
  const { fn, previous } = block;
  const previousExit = previous && normalExitOf(previous);
  if (block.predecessors.some((from) => !normalExitOf(from))) fn.jumpTables.replace(block, otherwise);
  for (const from of [...block.predecessors]) retarget(from, block, otherwise);
  fn.eraseBlock(block);
  if (previousExit)
    fitBranchesToLayout(previous, previousExit.otherwise === block ? otherwise : previousExit.otherwise);
}
