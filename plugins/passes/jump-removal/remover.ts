import { type Block, frequencies, type MachineFunction } from 'mirpipe';
import {
  copyExit,
  copyInstrs,
  countInstrs,
  createStandIn,
  eraseUnreachable,
  fitBranchesToLayout,
  heatOf,
  plainExitOf,
} from 'mirpipe/codegen';
import type { JumpRemovalContext, Trace } from './definition';
import { jumpTarget, lastSuccessor, tracesFrom } from './traces';

/** Copying a switch of `n` cases to the end of each would make `n * n` edges. No plugin can lift this. */
const MOST_NEW_EDGES = 65_536;

/** Takes each jump once, the most frequent first, so that it ends whatever plugins answer. */
export function removeJumps(fn: MachineFunction, context: JumpRemovalContext): void {
  const jumpers = fn.blocks.filter(jumpTarget);
  if (jumpers.length === 0) return;
  const { size, sizePerJump, growthPercent } = context.options;
  const { ofEdge } = fn.get(frequencies);
  const jumps = jumpers
    .map((from) => ({ from, frequency: ofEdge(from, jumpTarget(from) as Block) }))
    .sort((first, second) => second.frequency - first.frequency);
  let room = size + (growthPercent / 100) * fn.blocks.reduce((sum, block) => sum + countInstrs(block), 0);
  const heat = heatOf(fn);
  const worthOf = ({ saving, growth }: Trace) => saving * heat * sizePerJump - growth;
  let edgesLeft = MOST_NEW_EDGES;
  const erased = new Set<Block>();

  for (const { from, frequency } of jumps) {
    if (erased.has(from) || jumpTarget(from) === from.next) continue;
    const [trace] = tracesFrom(from, frequency, size).sort(
      (first, second) => worthOf(second) - worthOf(first),
    );
    if (!trace) continue;
    const { blocks, growth, saving } = trace;
    const edges = blocks[blocks.length - 1].successors.length;
    if (edges > 2 && edges > edgesLeft) continue;
    const isWanted = growth <= 0 || (growth <= room && worthOf(trace) > 0);
    const isApproved = context.decide('replace', isWanted, trace, () => ({
      applied: 'JumpReplaced',
      refused: 'NotProfitable',
      message: `a copy of ${blocks.join(', ')} saves ${saving.toPrecision(2)} jumps a call for ${growth} instructions`,
      instr: from.lastReal,
      to: blocks[0],
    }));
    if (!isApproved) continue;
    replaceJump(trace);
    for (const block of eraseUnreachable(blocks[0])) erased.add(block);
    room -= growth;
    if (edges > 2) edgesLeft -= edges;
    context.count('NumJumpsReplaced');
    context.count('NumInstrsAdded', Math.max(0, growth));
  }
  // With the blocks in between gone, a jump may lead to the next one.
  for (const block of erased.size > 0 ? fn.blocks : [])
    if (block.next && jumpTarget(block) === block.next) fitBranchesToLayout(block, block.next);
}

/** Copies that nothing branches between share a block, so that passes on one block see them together. */
function replaceJump({ from, blocks }: Trace): void {
  const { fn, next } = from;
  let end = from;
  /** The block whose exit `end` is to have. */
  let model = from;
  let exit = plainExitOf(from);
  for (const block of blocks) {
    if (exit?.condition) {
      const fresh = createStandIn(block, end);
      copyExit(end, model, exit, block, (to) => (to === block ? fresh : to));
      end = fresh;
    }
    [model, exit] = [block, plainExitOf(block)];
    fn.target.branches.remove(end);
    for (const successor of [...end.successors]) end.removeSuccessor(successor);
    copyInstrs(block, end);
  }
  if (exit) copyExit(end, model, exit, lastSuccessor(model, exit, next));
  else for (const successor of model.successors) end.addSuccessor(successor, model.probabilityOf(successor));
}
