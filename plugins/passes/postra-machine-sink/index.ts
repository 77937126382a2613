import { definePass, definePlugin } from 'mirpipe';
import { decisions, statistics } from './definition';
import { CopySinker } from './sinker';

export type { CopyMove } from './definition';

const postraMachineSink = definePass({
  name: 'postra-machine-sink',
  description: 'Moves a copy into the one successor that needs its result',
  stages: { allocated: 'postra-machine-sink' },
  decisions,
  statistics,
  needsLiveness: true,
  run(fn, context) {
    const sinker = new CopySinker(fn, context);
    for (const block of fn.blocks) sinker.run(block);
  },
});

declare module 'mirpipe' {
  interface Passes {
    'postra-machine-sink': typeof postraMachineSink;
  }
}

export default definePlugin({
  name: 'postra-machine-sink',
  apply: (pipeline) => pipeline.addPass(postraMachineSink),
});
