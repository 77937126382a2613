import { definePlugin } from 'mirpipe';

export default definePlugin({
  name: 'llvm',
  apply(pipeline) {
    pipeline.addPreset({
      name: 'llvm',
      description: 'The passes that llc runs by default, in its order',
      passes: {
        ssa: ['early-tailduplication', 'machine-sink'],
        allocated: ['machine-cp', 'postra-machine-sink', 'shrink-wrap'],
        framed: ['tailduplication', 'machine-cp', 'post-RA-sched'],
      },
      spares: { ir: ['gvn-sink'], ssa: ['gvn-sink'] },
      onlyOn: { 'post-RA-sched': (target) => target.scheduling.isEnabled },
    });
  },
});
