import { definePass, definePlugin, type MachineFunction, recomputeLivenessFlags } from 'mirpipe';
import { whyHardeningForbids } from 'mirpipe/codegen';
import { Breaker } from './breaker';
import { decisions, options, type SchedulingContext, statistics } from './definition';
import { GraphBuilder } from './graph-builder';
import { regionsOf } from './regions';
import { scheduleRegion } from './scheduler';

export type { Estimate, FalseDependence, PostRaSchedOptions, Reordering, Urgency } from './definition';

function skip(fn: MachineFunction): string | undefined {
  const { lanes } = fn.target;
  // A wait counts the accesses before it, so their order is part of its meaning.
  if (lanes.hasLaneMask && fn.blocks.some((block) => block.instrs.some(lanes.waitsForMemory)))
    return 'its waits for memory are already placed';
  return undefined;
}

/** Inactive lanes and interrupted code may have values in registers that look free. */
function knowsFreeRegisters(fn: MachineFunction): boolean {
  return !fn.target.lanes.hasLaneMask && !fn.target.frames.isInterruptHandler(fn) && !fn.ir?.has('naked');
}

function run(fn: MachineFunction, context: SchedulingContext): void {
  const { schedule, breakAntiDependencies, maxRegion } = context.options;
  const graphs = new GraphBuilder(fn);
  const breaker =
    breakAntiDependencies !== 'none' && knowsFreeRegisters(fn) && !whyHardeningForbids(fn, 'rename')
      ? new Breaker(fn, graphs, context)
      : undefined;
  for (const block of fn.blocks) {
    const regions = regionsOf(block, maxRegion);
    if (regions.length === 0) continue;
    const { version } = block;
    breaker?.run(block, regions);
    if (schedule) for (const region of regions) scheduleRegion(region, graphs, context);
    if (block.version !== version) recomputeLivenessFlags(block);
  }
}

const postRaSched = definePass({
  name: 'post-RA-sched',
  description: 'Renames registers to break false dependences, and schedules each block for the pipeline',
  stages: { framed: 'post-RA-sched' },
  replaces: ['post-RA-sched', 'postmisched'],
  options,
  decisions,
  statistics,
  needsLiveness: true,
  skip,
  run,
});

declare module 'mirpipe' {
  interface Passes {
    'post-RA-sched': typeof postRaSched;
  }
}

export default definePlugin({ name: 'post-RA-sched', apply: (pipeline) => pipeline.addPass(postRaSched) });
