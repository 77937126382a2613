import type { OptionalSkip, SkipOptions } from './definition';

export interface Judgement {
  readonly keeps: boolean;
  readonly reason: string;
}

const NOT_TAKEN_CYCLES = 1;

/** The branch pays if what it saves when taken outweighs the cycle that it wastes otherwise. */
function weighLatencies({
  branch,
  probability,
  skipped: { cycles, unpredictable },
}: OptionalSkip): Judgement {
  const { tables, subtarget } = branch.fn.target;
  const takenCycles = tables.latency(branch.opcode, subtarget.cpu);
  if (takenCycles === undefined) return { keeps: true, reason: 'the CPU has no machine model' };
  if (unpredictable > 0) return { keeps: true, reason: 'it skips a wait, a branch or inline assembly' };
  return {
    keeps: probability * (cycles - takenCycles) > (1 - probability) * NOT_TAKEN_CYCLES,
    reason: `it skips ${cycles} cycles at a cost of ${takenCycles}, ${Math.round(probability * 100)}% of the time`,
  };
}

export function judge(skip: OptionalSkip, { policy, threshold }: SkipOptions): Judgement {
  if (policy === 'cost-model') return weighLatencies(skip);
  const { instrs } = skip.skipped;
  return {
    keeps: instrs >= threshold,
    reason: `it skips ${instrs} instructions, and the threshold is ${threshold}`,
  };
}
