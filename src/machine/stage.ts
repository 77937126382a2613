import { defineAnalysis } from './analysis';
import type { MachineFunction } from './function';
import type { VirtualRegister } from './register';
import { Trait } from './target/opcode';

/** The points of llc's pipeline at which passes run. */
export const STAGES = ['generic', 'ssa', 'unallocated', 'allocated', 'framed'] as const;
export type Stage = (typeof STAGES)[number];

export const STAGE_DESCRIPTIONS: Record<Stage, string> = {
  generic: "in GlobalISel's generic MIR",
  ssa: 'in SSA form',
  unallocated: 'out of SSA form, with no registers allocated yet',
  allocated: 'register-allocated, with no frame yet',
  framed: 'register-allocated, with its frame laid out',
};

/**
 * The stages that a function could be at, likeliest first. llc's output states its stage; a
 * hand-written function may fit several, and one between stages fits none.
 */
export const possibleStages = defineAnalysis<Stage[]>({
  name: 'stages',
  dependsOn: 'instructions',
  compute(fn) {
    if (fn.origin.stage)
      return [fn.edits.frame?.isLaidOut && fn.origin.stage === 'allocated' ? 'framed' : fn.origin.stage];
    if (isGeneric(fn)) return ['generic'];
    const isSsa = fn.properties.isSsa ?? fn.virtualRegisters.every(isInSsaForm);
    const isAllocated =
      fn.properties.hasNoVirtualRegisters ?? !fn.virtualRegisters.some((reg) => reg.operands.length > 0);
    const stages: Stage[] = [];
    if (isAllocated && fn.frame.isLaidOut !== true) stages.push('allocated');
    if (isAllocated && fn.frame.isLaidOut !== false) stages.push('framed');
    if (
      isAllocated &&
      fn.frame.isLaidOut &&
      fn.target.frames.savesRegistersEarly &&
      fn.frame.facts.stackSize === 0
    )
      stages.push('allocated');
    if (isSsa && fn.frame.isLaidOut !== true) stages.push('ssa');
    if (!isSsa && !isAllocated && fn.frame.isLaidOut !== true) stages.push('unallocated');
    return stages;
  },
});

export function isInSsaForm({ firstDef }: VirtualRegister): boolean {
  return !firstDef || (!firstDef.nextInChain && !firstDef.subReg);
}

/** Whether GlobalISel has yet to select the function's instructions. */
export function isGeneric(fn: MachineFunction): boolean {
  return fn.virtualRegisters.some(
    (reg) => !reg.regClass || (reg.type && reg.firstDef?.instr.has(Trait.generic)),
  );
}
