import { definePass, definePlugin } from 'mirpipe';
import { decisions, options, statistics } from './definition';
import { shrinkWrap } from './wrapper';

export type { FramePoints, ShrinkWrapOptions } from './definition';

const pass = definePass({
  name: 'shrink-wrap',
  description: 'Moves the prologue and epilogue off the paths that need no frame',
  stages: { allocated: 'shrink-wrap' },
  options,
  decisions,
  statistics,
  supports: (target) => target.frames.stackPointer(target) !== undefined,
  run: shrinkWrap,
});

declare module 'mirpipe' {
  interface Passes {
    'shrink-wrap': typeof pass;
  }
}

export default definePlugin({ name: 'shrink-wrap', apply: (pipeline) => pipeline.addPass(pass) });
