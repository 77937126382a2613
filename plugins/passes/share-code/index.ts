import { definePass, definePlugin, type MachineFunction } from 'mirpipe';
import { whyBlocksAreFixed, whyHardeningForbids } from 'mirpipe/codegen';
import { decisions, options, type ShareCodeContext, statistics } from './definition';
import { HeadHoister } from './heads';
import { Merger } from './merger';
import { mergePads } from './pads';
import { speculate } from './speculation';

export type { ShareCodeOptions } from './definition';

/** Each round halves a set of equal tails, and may uncover more above them. */
const ROUNDS = 16;

function run(fn: MachineFunction, context: ShareCodeContext): void {
  if (fn.blocks.length < 3) return;
  const merger = new Merger(fn, context);
  const hoister = new HeadHoister(fn, context);
  const mergeTails = () => {
    for (
      let round = 0, version = -1;
      context.options.tails && round < ROUNDS && version !== fn.version;
      round++
    ) {
      version = fn.version;
      merger.run();
      mergePads(fn, context);
    }
  };
  // What is hoisted may have kept tails apart.
  for (let sweep = 0, version = -1; sweep < 2 && version !== fn.version; sweep++) {
    version = fn.version;
    mergeTails();
    if (context.options.heads) hoister.run();
    speculate(fn, context);
  }
}

const shareCode = definePass({
  name: 'share-code',
  description: 'Merges equal tails and heads of blocks, and empties small blocks into their predecessors',
  stages: { framed: 'machine-cp,1' },
  options,
  decisions,
  statistics,
  followedBy: ['cfi-reset'],
  supports: (target) => target.sizes.areKnown,
  needsLiveness: true,
  skip: (fn) => whyHardeningForbids(fn, 'share', 'drop-writes') ?? whyBlocksAreFixed(fn),
  run,
});

declare module 'mirpipe' {
  interface Passes {
    'share-code': typeof shareCode;
  }
}

export default definePlugin({ name: 'share-code', apply: (pipeline) => pipeline.addPass(shareCode) });
