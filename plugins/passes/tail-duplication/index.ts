import { definePass, definePlugin } from 'mirpipe';
import { decisions, earlyOptions, options, statistics } from './definition';
import { Duplicator } from './duplicator';
import { earlyHeuristic, lateHeuristic } from './heuristics';
import { copyPlainly } from './plain-copies';
import { copyInSsaForm } from './ssa-copies';

export type { EarlyTailOptions, Tail, TailOptions } from './definition';

const early = definePass({
  name: 'early-tailduplication',
  description: 'Copies small blocks into their predecessors, before register allocation',
  stages: { ssa: 'early-tailduplication' },
  options: earlyOptions,
  decisions,
  statistics,
  run: (fn, context) => new Duplicator(fn, context, earlyHeuristic(fn, context.options), copyInSsaForm).run(),
});

const late = definePass({
  name: 'tailduplication',
  description: 'Copies small blocks into their predecessors, once the frame is laid out',
  stages: { framed: 'tailduplication' },
  options,
  decisions,
  statistics,
  // Out of SSA form, a virtual register is copied as a physical one is.
  runsBetweenStages: (fn) => !fn.blocks.some((block) => block.first?.isPhi),
  skip: (fn) =>
    fn.frame.savePoints.length > 0 ? 'its prologue has a place, but is not there yet' : undefined,
  supports: (target) => !target.branches.needsStructuredFlow,
  run: (fn, context) => new Duplicator(fn, context, lateHeuristic(fn, context.options), copyPlainly).run(),
});

declare module 'mirpipe' {
  interface Passes {
    'early-tailduplication': typeof early;
    tailduplication: typeof late;
  }
}

export default definePlugin({
  name: 'tail-duplication',
  apply(pipeline) {
    pipeline.addPass(early);
    pipeline.addPass(late);
  },
});
