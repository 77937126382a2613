import { definePlugin, type Target } from 'mirpipe';

const allocated = ['rdf-copy', 'stack-store-sink', 'postra-machine-sink'];
const framed = ['fast-path', 'jump-removal', 'rdf-copy'];

/** The other targets bundle, predicate or place constants after these passes, and have not been measured. */
const isServed = (target: Target) => target.frames.generalRegisters(target) !== undefined;

export default definePlugin({
  name: 'speed',
  apply(pipeline) {
    pipeline.addPreset({
      name: 'speed',
      description: "Code that executes fewer instructions than llc's, and is larger",
      passes: { allocated, framed },
      spares: { ssa: ['early-tailduplication', 'machine-sink'] },
      // A merged copy may run on a path that had none.
      options: { 'postra-machine-sink': { computations: true }, 'rdf-copy': { mergeFrequencyLimit: 0 } },
      onlyOn: Object.fromEntries([...allocated, ...framed].map((name) => [name, isServed])),
    });
  },
});
