import { definePass, definePlugin, type MachineFunction } from 'mirpipe';
import { whyBlocksAreFixed } from 'mirpipe/codegen';
import { type CompactLayoutContext, decisions, options, statistics } from './definition';
import { IslandPlacer } from './islands';
import { Layout } from './layout';
import { Search } from './search';

export type { CompactLayoutOptions } from './definition';

function run(fn: MachineFunction, context: CompactLayoutContext): void {
  if (fn.blocks.length < 3) return;
  const layout = new Layout(fn);
  const original = [...layout.order];
  const present = layout.measure();
  const saving = present - new Search(layout, context.options).run();
  if (saving > 0) {
    const order = layout.order.map(({ block }) => block);
    const isApproved = context.decide('reorder', true, { order, saving }, () => ({
      applied: 'Reordered',
      refused: 'NotReordered',
      message: `another order of the blocks saves ${saving} bytes`,
      from: fn.entry,
    }));
    if (isApproved) {
      context.count('NumReordered');
      context.count('NumBytesSaved', saving);
    } else {
      layout.order = original;
      layout.measure();
    }
  }
  layout.apply();
  if (context.options.relays) new IslandPlacer(layout, context).run();
}

const compactLayout = definePass({
  name: 'compact-layout',
  description: 'Orders blocks so that branches are few and short',
  stages: { framed: 'fentry-insert' },
  options,
  decisions,
  statistics,
  followedBy: ['cfi-reset'],
  supports: (target) => target.sizes.areKnown,
  skip: whyBlocksAreFixed,
  run,
});

declare module 'mirpipe' {
  interface Passes {
    'compact-layout': typeof compactLayout;
  }
}

export default definePlugin({ name: 'compact-layout', apply: (pipeline) => pipeline.addPass(compactLayout) });
