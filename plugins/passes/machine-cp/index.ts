import { definePass, definePlugin } from 'mirpipe';
import { BackwardPropagation } from './backward';
import { decisions, options, statistics } from './definition';
import { ForwardPropagation } from './forward';
import { foldSpillChains } from './spill-chains';

export type { CopyPropagationOptions, Renaming } from './definition';

const machineCp = definePass({
  name: 'machine-cp',
  description: 'Propagates copies within a block, and erases those that are redundant or dead',
  stages: { allocated: 'machine-cp', framed: 'machine-cp,1' },
  options,
  decisions,
  statistics,
  run(fn, context) {
    const { foldSpillChains: setting } = context.options;
    const foldsChains = setting === 'target' ? fn.target.copies.hasSpillChains : setting;
    const backward = new BackwardPropagation(fn, context);
    const forward = new ForwardPropagation(fn, context);
    for (const block of fn.blocks) {
      if (foldsChains) foldSpillChains(block, context);
      backward.run(block);
      forward.run(block);
    }
  },
});

declare module 'mirpipe' {
  interface Passes {
    'machine-cp': typeof machineCp;
  }
}

export default definePlugin({ name: 'machine-cp', apply: (pipeline) => pipeline.addPass(machineCp) });
