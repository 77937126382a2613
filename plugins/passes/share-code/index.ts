import { definePass, definePlugin, type MachineFunction, whyBlocksAreFixed } from 'mirpipe';
import { decisions, options, type ShareCodeContext, statistics } from './definition';
import { Hoister } from './hoister';
import { Merger } from './merger';

export type { ShareCodeOptions } from './definition';

/** Each round halves a set of equal tails, and may uncover more above them. */
const ROUNDS = 16;

function run(fn: MachineFunction, context: ShareCodeContext): void {
  if (fn.blocks.length < 3) return;
  const merger = new Merger(fn, context);
  const hoister = new Hoister(fn, context);
  const settle = (step: () => void) => {
    for (let round = 0, version = -1; round < ROUNDS && version !== fn.version; round++) {
      version = fn.version;
      step();
    }
  };
  if (context.options.tails) settle(() => merger.run());
  if (context.options.heads) hoister.hoistHeads();
  hoister.speculate();
}

const shareCode = definePass({
  name: 'share-code',
  description: 'Merges equal tails and heads of blocks, and empties small blocks into their predecessors',
  stages: { framed: 'fentry-insert' },
  options,
  decisions,
  statistics,
  supports: (target) => target.sizes.areKnown,
  needsLiveness: true,
  skip: whyBlocksAreFixed,
  run,
});

declare module 'mirpipe' {
  interface Passes {
    'share-code': typeof shareCode;
  }
}

export default definePlugin({ name: 'share-code', apply: (pipeline) => pipeline.addPass(shareCode) });
