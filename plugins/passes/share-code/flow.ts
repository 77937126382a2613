import { type Block, fitBranchesToLayout, normalSuccessors, retarget, setExit, Trait } from 'mirpipe';

/** Where a block goes, with no target left implicit. */
export interface Targets {
  readonly taken: Block | undefined;
  readonly onward: Block;
}

/** Undefined if the block's branches cannot be rewritten, or are not all that leads out of it but exceptions. */
export function targetsOf(block: Block): Targets | undefined {
  const exit = block.fn.target.branches.analyze(block);
  if (!exit || block.terminators.some((instr) => !instr.isBranch)) return undefined;
  const taken = exit.kind === 'conditional' ? exit.target : undefined;
  const explicit =
    exit.kind === 'jump' ? exit.target : exit.kind === 'conditional' ? exit.otherwise : undefined;
  const onward = explicit ?? block.next;
  const successors = normalSuccessors(block);
  const isWhole =
    onward && successors.includes(onward) && taken !== onward && successors.length === (taken ? 2 : 1);
  return isWhole ? { taken, onward } : undefined;
}

/** Whether control reaches the block only along the edges from its predecessors. */
export function isOrdinary(block: Block): boolean {
  return block !== block.fn.entry && !block.isSideEntry && !block.isAddressTaken;
}

/** Ends the block with a way to `target` alone, whatever it ended with. */
export function leadTo(block: Block, target: Block): void {
  for (const successor of normalSuccessors(block)) block.removeSuccessor(successor);
  block.addSuccessor(target, 1);
  setExit(block, target === block.next ? { kind: 'fallthrough' } : { kind: 'jump', target });
}

/** Whether every predecessor could go straight to `target`, and would still have a choice to make if it had one. */
export function canBypass(block: Block, target: Block): boolean {
  const canTurn = (from: Block) =>
    !from.successors.includes(target) && (targetsOf(from) !== undefined || isTableJump(from, block));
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
  const targets = targetsOf(block);
  if (!targets || targets.taken || block.instrs.some((instr) => !instr.isDebug && !instr.isBranch)) return;
  const { onward } = targets;
  if (!canBypass(block, onward)) return;
  const { fn, previous } = block;
  const previousTargets = previous && targetsOf(previous);
  if (block.predecessors.some((from) => !targetsOf(from))) fn.jumpTables.replace(block, onward);
  for (const from of [...block.predecessors]) retarget(from, block, onward);
  fn.eraseBlock(block);
  if (previousTargets)
    fitBranchesToLayout(previous, previousTargets.onward === block ? onward : previousTargets.onward);
}
