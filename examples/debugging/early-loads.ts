import { aliasing, definePass, definePlugin, type Instr, yesOrNo } from 'mirpipe';

/** A load into a virtual register, just under a store that has no results which it could need. */
function storeAbove(load: Instr): Instr | undefined {
  const store = load.previous;
  const isPlainLoad = load.opcode.name === 'MOV32rm' && !load.hasOrderedAccess;
  return isPlainLoad && store?.mayStore && !store.hasOrderedAccess && store.defs.length === 0
    ? store
    : undefined;
}

const earlyLoads = definePass({
  name: 'early-loads',
  description: 'Moves a load above the store before it',
  stages: { ssa: 'machine-sink' },
  options: {
    careless: { type: 'boolean', default: false, description: 'Plant a fault, for the manual to find' },
  },
  decisions: { move: yesOrNo<{ load: Instr }>('Whether to move a load') },
  run(fn, context) {
    for (const load of fn.blocks.flatMap((block) => block.instrs)) {
      const store = storeAbove(load);
      if (!store) continue;
      // The fault: two registers may well hold the same address.
      const looksApart = context.options.careless && !store.reads(load.registerAt(1).reg);
      if (!looksApart && fn.get(aliasing).mayConflict(load, store)) continue;
      if (!context.decide('move', true, { load })) continue;
      for (const { reg } of load.uses) if (reg.isVirtual) reg.clearKillFlags();
      load.block.insert(load, store);
    }
  },
});

export default definePlugin({
  name: 'early-loads',
  isStateless: true,
  apply: (pipeline) => pipeline.addPass(earlyLoads, { before: 'machine-sink' }),
});
