import { definePass, definePlugin } from 'mirpipe';
import { whyBlocksAreFixed, whyHardeningForbids } from 'mirpipe/codegen';
import { decisions, options, statistics } from './definition';
import { makeFastPath } from './planner';

export type { FastPath, FastPathOptions } from './definition';

const pass = definePass({
  name: 'fast-path',
  description: 'Runs the paths that make no call without a frame, in caller-saved registers',
  stages: { framed: 'machine-latecleanup' },
  options,
  decisions,
  statistics,
  followedBy: ['cfi-reset'],
  supports: (target) => target.frames.generalRegisters(target) !== undefined,
  needsLiveness: true,
  skip: (fn) => whyHardeningForbids(fn, 'split-frame', 'rename') ?? whyBlocksAreFixed(fn),
  run: makeFastPath,
});

declare module 'mirpipe' {
  interface Passes {
    'fast-path': typeof pass;
  }
}

export default definePlugin({ name: 'fast-path', apply: (pipeline) => pipeline.addPass(pass) });
