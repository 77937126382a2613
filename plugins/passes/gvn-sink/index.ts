import { definePass, definePlugin } from 'mirpipe';
import { decisions, options, statistics } from './definition';
import { IrLevel } from './ir/level';
import { MirLevel } from './mir/level';
import { sinkCommonTails } from './sinker';

export type { Candidate as GvnSinkCandidate, GvnSinkOptions } from './definition';

const pass = definePass({
  name: 'gvn-sink',
  description: "Merges equivalent instructions from the ends of a block's predecessors, in IR or MIR",
  stages: { ssa: 'machine-sink' },
  options,
  decisions,
  statistics,
  skip: (fn) => (fn.properties.exposesReturnsTwice ? 'it calls a function that returns twice' : undefined),
  run: (fn, context) => sinkCommonTails(new MirLevel(fn), context),
  ir: {
    isWanted: ({ level }) => level === 'ir',
    run: (fn, context) => sinkCommonTails(new IrLevel(fn), context),
  },
});

declare module 'mirpipe' {
  interface Passes {
    'gvn-sink': typeof pass;
  }
}

export default definePlugin({ name: 'gvn-sink', apply: (pipeline) => pipeline.addPass(pass) });
