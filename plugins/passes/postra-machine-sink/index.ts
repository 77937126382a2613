import { definePass, definePlugin, type MachineFunction } from 'mirpipe';
import { decisions, options, type SinkContext, statistics } from './definition';
import { computations, copies, type SinkPolicy } from './policies';
import { Sinker } from './sinker';
import { stackStores } from './stack-stores';

export type { CopyMove, CopySinkOptions } from './definition';

const stages = { allocated: 'postra-machine-sink', framed: 'machine-latecleanup' };

function sink(fn: MachineFunction, context: SinkContext, policy: SinkPolicy): void {
  const sinker = new Sinker(fn, context, policy);
  for (const block of fn.blocks) sinker.run(block);
}

function skip(fn: MachineFunction): string | undefined {
  return fn.frame.savePoints.length > 0 ? 'its prologue and epilogue have their places already' : undefined;
}

const postraMachineSink = definePass({
  name: 'postra-machine-sink',
  description: 'Moves a copy into the one successor that needs its result',
  stages,
  options,
  decisions,
  statistics,
  needsLiveness: true,
  skip,
  run: (fn, context) => sink(fn, context, context.options.computations ? computations : copies),
});

const stackStoreSink = definePass({
  name: 'stack-store-sink',
  description: 'Moves a store to a local variable off the paths that never read it',
  stages,
  decisions,
  statistics,
  needsLiveness: true,
  // `check` takes every store for an effect.
  changes: 'opcodes',
  skip,
  run: (fn, context) => sink(fn, context, stackStores(fn)),
});

declare module 'mirpipe' {
  interface Passes {
    'postra-machine-sink': typeof postraMachineSink;
    'stack-store-sink': typeof stackStoreSink;
  }
}

export default definePlugin({
  name: 'postra-machine-sink',
  apply(pipeline) {
    pipeline.addPass(postraMachineSink);
    pipeline.addPass(stackStoreSink);
  },
});
