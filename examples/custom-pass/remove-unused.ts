import { definePass, definePlugin, forgetDebugUses, type Instr, onlyComputes, yesOrNo } from 'mirpipe';

/** Whether all that the instruction does is to define virtual registers that nothing mentions. */
function isUnused(instr: Instr): boolean {
  if (!onlyComputes(instr)) return false;
  const results = instr.defs.filter((def) => def.reg.isVirtual || !def.isDead);
  return results.length > 0 && results.every(({ reg }) => reg.isVirtual && reg.uses.length === 0);
}

const removeUnused = definePass({
  name: 'remove-unused',
  description: 'Removes instructions whose results are never used',
  stages: { ssa: 'machine-sink' },
  options: {
    loads: { type: 'boolean', default: true, description: 'Remove unused loads too' },
  },
  decisions: { remove: yesOrNo<{ instr: Instr }>('Whether to remove an unused instruction') },
  statistics: { NumRemoved: 'instructions removed' },
  run(fn, context) {
    // Bottom-up, so that removing an instruction frees those that feed it.
    for (const instr of fn.instrs.reverse()) {
      if (!isUnused(instr)) continue;
      const explain = () => ({ applied: 'Removed', message: 'it is unused', instr });
      if (!context.decide('remove', context.options.loads || !instr.mayLoad, { instr }, explain)) continue;
      // Debug values never keep code alive: they lose their location.
      for (const { reg } of instr.defs) if (reg.isVirtual) forgetDebugUses(reg);
      instr.erase();
      context.count('NumRemoved');
    }
  },
});

// Lets the compiler check the pass's name, options and decisions wherever they are used.
declare module 'mirpipe' {
  interface Passes {
    'remove-unused': typeof removeUnused;
  }
}

export default definePlugin({
  name: 'remove-unused',
  isStateless: true,
  apply: (pipeline) => pipeline.addPass(removeUnused, { before: 'machine-sink' }),
});
