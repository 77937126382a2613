import { definePass, definePlugin } from 'mirpipe';
import { sinkIntoCycles } from './cycle-sinking';
import { decisions, options, statistics } from './definition';
import { Sinker } from './sinker';

export type { SinkFold, SinkMove, SinkOptions } from './definition';

const machineSink = definePass({
  name: 'machine-sink',
  description: 'Moves instructions down to where their results are needed',
  stages: { ssa: 'machine-sink' },
  options,
  decisions,
  statistics,
  run(fn, context) {
    new Sinker(fn, context).run();
    if (context.options.sinkIntoCycles) sinkIntoCycles(fn, context);
  },
});

declare module 'mirpipe' {
  interface Passes {
    'machine-sink': typeof machineSink;
  }
}

export default definePlugin({ name: 'machine-sink', apply: (pipeline) => pipeline.addPass(machineSink) });
