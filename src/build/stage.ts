import { defineAnalysis } from '../machine/analysis';
import type { MachineFunction } from '../machine/function';
import { possibleStages, type Stage } from '../machine/stage';

/** No pass takes a function out of SSA form or across allocation, so it is worked out once. */
export const firstStage = defineAnalysis<Stage | undefined>({
  name: 'first-stage',
  dependsOn: 'nothing',
  compute: (fn) => fn.get(possibleStages)[0],
});

export function isAllocated(fn: MachineFunction): boolean {
  const stage = fn.get(firstStage);
  return stage === 'allocated' || stage === 'framed';
}
