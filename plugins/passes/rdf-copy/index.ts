import { definePass, definePlugin, whyHardeningForbids } from 'mirpipe';
import { decisions, options, statistics } from './definition';
import { Propagator } from './propagator';

export type { Propagation, RdfCopyOptions, Reassignment } from './definition';

const rdfCopy = definePass({
  name: 'rdf-copy',
  description: 'Propagates copies across blocks, and erases those that are redundant or dead',
  stages: { allocated: 'postra-machine-sink', framed: 'machine-cp,1' },
  replaces: ['hexagon-rdf-opt'],
  options,
  decisions,
  statistics,
  needsLiveness: true,
  skip: (fn) => whyHardeningForbids(fn, 'rename', 'drop-writes'),
  run: (fn, context) => new Propagator(fn, context).run(),
});

declare module 'mirpipe' {
  interface Passes {
    'rdf-copy': typeof rdfCopy;
  }
}

export default definePlugin({ name: 'rdf-copy', apply: (pipeline) => pipeline.addPass(rdfCopy) });
