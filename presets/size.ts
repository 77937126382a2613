import { definePlugin } from 'mirpipe';

const withoutEnlargingPasses = definePlugin({
  name: 'size-heuristics',
  isStateless: true,
  apply(pipeline) {
    pipeline
      .decision('llvm', 'run')
      .tap('size', (runs, { pass, target, optimizesForSize }) =>
        optimizesForSize && target.sizes.enlargingPasses.includes(pass) ? false : runs,
      );
  },
});

export default definePlugin({
  name: 'size',
  apply(pipeline) {
    pipeline.addPreset({
      name: 'size',
      description: "Smaller code than llc's, by passes that it does not have",
      passes: { framed: ['share-code', 'rdf-copy', 'recolor', 'share-code', 'shorten', 'compact-layout'] },
      spares: { ir: ['gvn-sink'], ssa: ['early-tailduplication', 'machine-sink', 'gvn-sink'] },
      onlyOn: { 'rdf-copy': (target) => target.sizes.areKnown },
      plugins: [withoutEnlargingPasses],
    });
  },
});
