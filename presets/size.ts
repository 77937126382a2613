import { definePlugin } from 'mirpipe';

export default definePlugin({
  name: 'size',
  apply(pipeline) {
    pipeline.addPreset({
      name: 'size',
      description: "Smaller code than llc's, by passes that it does not have",
      passes: { framed: ['share-code', 'rdf-copy', 'recolor', 'share-code', 'compact-layout'] },
      spares: { ir: ['gvn-sink'], ssa: ['early-tailduplication', 'machine-sink', 'gvn-sink'] },
      onlyOn: { 'rdf-copy': (target) => target.sizes.areKnown },
    });
  },
});
