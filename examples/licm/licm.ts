import { Builder, type Cycle, cycles, definePass, definePlugin, type Instr, onlyComputes } from 'mirpipe';
import { isStableUse, reversePostorder } from 'mirpipe/codegen';

/** A load could fault where the loop never runs it. So could x86's division, but that writes live physical registers. */
function isInvariant(instr: Instr, loop: Cycle): boolean {
  if (!onlyComputes(instr) || instr.mayLoad || instr.defs.length === 0) return false;
  if (!instr.defs.every((def) => def.reg.isVirtual || def.isDead)) return false;
  return instr.uses.every((use) =>
    use.reg.isVirtual ? use.reg.defs.every((def) => !loop.contains(def.instr.block)) : isStableUse(use),
  );
}

const licm = definePass({
  name: 'licm',
  description: 'Moves what does not change in a loop to the block before it',
  stages: { ssa: 'early-machinelicm' },
  replaces: ['early-machinelicm'],
  statistics: { NumHoisted: 'instructions hoisted' },
  run(fn, context) {
    // In this order, an instruction comes after those that feed it.
    for (const instr of fn.get(reversePostorder).blocks.flatMap((block) => block.instrs)) {
      const loop = fn.get(cycles).innermost(instr.block);
      if (loop?.preheader && isInvariant(instr, loop) && Builder.atEnd(loop.preheader).move(instr))
        context.count('NumHoisted');
    }
  },
});

export default definePlugin({
  name: 'licm',
  isStateless: true,
  apply: (pipeline) => pipeline.addPass(licm, { stage: 'ssa' }),
});
