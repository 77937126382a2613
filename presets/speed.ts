import { definePlugin, type Target } from 'mirpipe';

/** All run once the frame is laid out: an earlier stop would leave to llc every function with a cleanup. */
const framed = ['stack-store-sink', 'postra-machine-sink', 'fast-path', 'jump-removal', 'rdf-copy'];

/** The other targets bundle, predicate or place constants after these passes, and have not been measured. */
const isServed = (target: Target) => target.frames.generalRegisters(target) !== undefined;

export default definePlugin({
  name: 'speed',
  apply(pipeline) {
    pipeline.addPreset({
      name: 'speed',
      description: "Code that executes fewer instructions than llc's, and is larger",
      passes: { framed },
      spares: { ssa: ['early-tailduplication', 'machine-sink'] },
      options: {
        'postra-machine-sink': { computations: true },
        // Jumps that are rarer than this cost most of the growth, and few of the instructions that run.
        'jump-removal': { sizePerJump: 6 },
        // A merged copy may run on a path that had none.
        'rdf-copy': { mergeFrequencyLimit: 0 },
      },
      onlyOn: Object.fromEntries(framed.map((name) => [name, isServed])),
    });
  },
});
