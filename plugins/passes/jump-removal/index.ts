import { definePass, definePlugin } from 'mirpipe';
import { whyNoBlockIsAdded } from 'mirpipe/codegen';
import { decisions, options, statistics } from './definition';
import { removeJumps } from './remover';

export type { JumpRemovalOptions, Trace } from './definition';

const pass = definePass({
  name: 'jump-removal',
  description: 'Replaces jumps by copies of the code that they lead to, once blocks are placed',
  stages: { framed: 'fentry-insert' },
  options,
  decisions,
  statistics,
  followedBy: ['cfi-reset'],
  supports: (target) => !target.branches.needsStructuredFlow,
  skip: (fn) =>
    fn.frame.savePoints.length > 0 ? 'its prologue has a place, but is not there yet' : whyNoBlockIsAdded(fn),
  run: removeJumps,
});

declare module 'mirpipe' {
  interface Passes {
    'jump-removal': typeof pass;
  }
}

export default definePlugin({ name: 'jump-removal', apply: (pipeline) => pipeline.addPass(pass) });
