import { type Block, cycles, dominators, frequencies, type MachineFunction, postDominators } from 'mirpipe';
import { findWrapRefusal, reversePostorder } from 'mirpipe/codegen';
import type { FramePoints, ShrinkWrapContext } from './definition';
import { FrameUses } from './frame-uses';
import { Region } from './region';
import { planSplit, splitRestore } from './split';

export function shrinkWrap(fn: MachineFunction, context: ShrinkWrapContext): void {
  const uses = new FrameUses(fn);
  const refusal = findRefusal(fn, uses, context);
  if (refusal) {
    context.remark?.({ kind: 'refused', ...refusal, from: fn.entry });
    return;
  }
  const region = findRegion(fn, uses, context);
  let points = region && settle(fn, region, context);
  if (region?.failure)
    context.remark?.({ kind: 'refused', name: 'NoCandidate', message: region.failure, from: fn.entry });

  const current = points ?? wholeFunction(fn);
  const split = current && context.options.splitRestore ? planSplit(fn, uses, current) : undefined;
  if (split && isAccepted(split, context)) points = split;
  if (!points) return;

  const { save, splitFrom } = points;
  const restore = splitFrom ? splitRestore(points.restore, splitFrom) : points.restore;
  fn.frame.setPoints(save, restore);
  const message = `the prologue goes in ${save} and the epilogue in ${restore}`;
  context.remark?.({ kind: 'applied', name: 'ShrinkWrapped', message, from: save, to: restore });
  context.count('NumCandidates');
  if (splitFrom) context.count('NumRestoreSplits');
}

/** The reasons that are quick to check come first. */
function findRefusal(fn: MachineFunction, uses: FrameUses, { options }: ShrinkWrapContext) {
  const refusal = findWrapRefusal(fn, options.force);
  if (refusal) return refusal;
  if (uses.isInBlock(fn.entry, false))
    return { name: 'NoCandidate', message: 'the entry block needs the frame' };
  if (fn.blocks.some((block) => block.isFuncletEntry))
    return { name: 'UnsupportedEHFunclets', message: 'each funclet has a prologue of its own' };
  if (!fn.get(cycles).all.every((cycle) => cycle.isReducible))
    return { name: 'UnsupportedIrreducibleCFG', message: 'a loop can be entered at more than one block' };
  return undefined;
}

/** The smallest region that holds every use of the frame; undefined if there is no use. */
function findRegion(fn: MachineFunction, uses: FrameUses, context: ShrinkWrapContext): Region | undefined {
  let region: Region | undefined;
  // No path to the end of these takes a stack address. A loop's header is seen before its latch, so it is never one.
  const untouched = new Set<Block>();
  for (const block of fn.get(reversePostorder).blocks) {
    const mayHaveEscaped = !block.predecessors.every((predecessor) => untouched.has(predecessor));
    if (!uses.isInBlock(block, mayHaveEscaped)) {
      if (!mayHaveEscaped) untouched.add(block);
    } else if (region) region.include(block);
    else region = new Region(fn, uses, context, block);
    if (region?.failure) break;
  }
  return region;
}

/** Widens the region until both the target and the `points` decision accept it. */
function settle(fn: MachineFunction, region: Region, context: ShrinkWrapContext): FramePoints | undefined {
  if (region.failure) return undefined;
  const { frames } = fn.target;
  while (!region.failure) {
    const { save, restore } = region;
    const canSave = frames.canHoldPrologue(save);
    if (canSave && !frames.canHoldEpilogue(restore)) region.include(fn.get(postDominators).parentOf(restore));
    else if (canSave && isAccepted({ save, restore }, context)) return { save, restore };
    else region.include(fn.get(dominators).parentOf(save));
  }
  context.count('NumCandidatesDropped');
  return undefined;
}

function isAccepted(points: FramePoints, context: ShrinkWrapContext): boolean {
  const { save, restore } = points;
  const frequency = save.fn.get(frequencies);
  // The epilogue runs as often as the prologue.
  const share = frequency.of(save) / frequency.of(save.fn.entry);
  return context.decide('points', share <= 1, points, () => ({
    refused: 'NotProfitable',
    message: `the prologue would run in ${Math.round(100 * share)}% of calls`,
    from: save,
    to: restore,
  }));
}

/** Where the prologue and epilogue go with no shrink-wrapping, if there is just one of each. */
function wholeFunction(fn: MachineFunction): FramePoints | undefined {
  const returns = fn.blocks.filter((block) => block.isReturn);
  return returns.length === 1 ? { save: fn.entry, restore: returns[0] } : undefined;
}
