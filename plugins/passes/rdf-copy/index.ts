import { definePass, definePlugin, type Instr } from 'mirpipe';
import { whyHardeningForbids } from 'mirpipe/codegen';
import { decisions, options, statistics } from './definition';
import { partsCopiedBy } from './equalities';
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
  run(fn, context) {
    const isCopy = (instr: Instr) => partsCopiedBy(instr) !== undefined;
    if (fn.blocks.some(({ instrs }) => instrs.some(isCopy))) new Propagator(fn, context).run();
  },
});

declare module 'mirpipe' {
  interface Passes {
    'rdf-copy': typeof rdfCopy;
  }
}

export default definePlugin({ name: 'rdf-copy', apply: (pipeline) => pipeline.addPass(rdfCopy) });
