import { type Block, type Cycle, cycles, defineAnalysis, type Instr, type SinkingRules } from 'mirpipe';
import { isScalar } from './kinds';

const DIVERGENT_BRANCH = /^SI_(IF|ELSE|LOOP)$/;

/** The cycles that lanes may leave on different trips. */
const divergentCycles = defineAnalysis<ReadonlySet<Cycle>>({
  name: 'amdgpu-divergent-cycles',
  dependsOn: 'control-flow',
  compute(fn) {
    const forest = fn.get(cycles);
    const divergent = new Set<Cycle>();
    for (const block of fn.blocks) {
      if (!block.terminators.some(({ opcode }) => DIVERGENT_BRANCH.test(opcode.name))) continue;
      for (const successor of block.successors) {
        for (let cycle = forest.innermost(block); cycle && !cycle.contains(successor); cycle = cycle.parent)
          divergent.add(cycle);
      }
    }
    return divergent;
  },
});

/**
 * A scalar register is shared by all lanes. After a divergent loop it holds the value of the
 * wave's last trip, not that of the trip on which a lane left:
 *
 *     loop:  %1:sreg_32 = S_ADD_I32 %0, 1
 *            %2:vgpr_32 = V_MOV_B32 %1      ; each lane keeps its own last value
 *            SI_LOOP loop
 *     exit:  use %2
 */
function canSink(instr: Instr, to: Block): boolean {
  // It gathers the lanes that have left, which is meant to be the wave's last word.
  if (instr.opcode.name === 'SI_IF_BREAK') return true;
  const { fn } = to;
  for (const { reg } of instr.uses) {
    const source = reg.isVirtual && isScalar(reg) ? reg.definition?.block : undefined;
    for (
      let cycle = source && fn.get(cycles).innermost(source);
      cycle && !cycle.contains(to);
      cycle = cycle.parent
    )
      if (fn.get(divergentCycles).has(cycle)) return false;
  }
  return true;
}

export const sinking: Partial<SinkingRules> = { canSink };
