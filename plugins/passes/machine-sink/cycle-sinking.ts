import {
  type Block,
  type Cycle,
  cycles,
  forgetDebugUses,
  type Instr,
  type MachineFunction,
  onlyComputes,
  pressure,
  type VirtualRegister,
} from 'mirpipe';
import { canCopy, isStableUse, Trait } from 'mirpipe/codegen';
import { getOrCreate } from '../../support';
import type { SinkContext } from './definition';
import { readsChangingMemory } from './legality';

/**
 * Undoes hoisting: a value computed before a cycle is recomputed in each block of it that uses it,
 * so that it holds no register in between. It starts with the cheapest instructions, and goes on
 * to costlier ones only while a preheader is still short of registers.
 */
export function sinkIntoCycles(fn: MachineFunction, context: SinkContext): void {
  const outermost = fn.get(cycles).all.filter((cycle) => !cycle.parent);
  const tiers = [
    (instr: Instr, rank: number) => instr.isCopy && rank < context.options.cycleLimit,
    (instr: Instr) => fn.target.instrs.hasLowLatency(instr),
    () => true,
  ];
  for (const isInTier of tiers) {
    let isShortOfRegisters = false;
    for (const cycle of outermost) {
      const { preheader } = cycle;
      if (!preheader) continue;
      const candidates = preheader.instrs.filter(canRecompute).reverse();
      for (const instr of candidates.filter(isInTier)) recomputeAtUses(instr, cycle, context);
      const peak = fn.get(pressure).peak(preheader);
      isShortOfRegisters ||= peak.some((used, set) => used >= fn.target.registers.pressureLimit(fn, set));
    }
    if (!isShortOfRegisters) return;
  }
}

function canRecompute(instr: Instr): boolean {
  if (instr.has(Trait.meta) || !onlyComputes(instr) || !canCopy(instr)) return false;
  if (instr.fn.target.sinking.prefersToStay(instr) || readsChangingMemory(instr)) return false;
  const isPooled = instr.memoryOperands.some(
    ({ addressKind }) => addressKind === 'got' || addressKind === 'constant-pool',
  );
  const [result, ...others] = instr.defs;
  return (
    (!instr.mayLoad || isPooled) &&
    result === instr.operands[0] &&
    result?.reg.isVirtual === true &&
    result.reg.regClass !== undefined &&
    instr.fn.target.sinking.canMoveDefs(result.reg.regClass) &&
    others.length === 0 &&
    instr.uses.every(isStableUse)
  );
}

function recomputeAtUses(instr: Instr, cycle: Cycle, context: SinkContext): void {
  const { fn, block: from } = instr;
  const result = instr.registerAt(0).reg as VirtualRegister;
  const copies = new Map<Block, VirtualRegister | undefined>();
  const recomputeIn = (to: Block) => {
    const explain = () => ({ applied: 'SunkIntoCycle', message: 'it frees a register', instr, to });
    if (!result.regClass || !context.decide('sink-into-cycle', true, { instr, from, to }, explain))
      return undefined;
    const reg = fn.createRegister(result.regClass);
    const copy = instr.clone();
    copy.registerAt(0).setRegister(reg);
    copy.update({ debugLocation: undefined });
    to.insert(copy, to.insertionPoint);
    for (const use of copy.uses) if (use.reg.isVirtual) use.reg.clearKillFlags();
    return reg;
  };
  for (const use of result.uses) {
    const user = use.instr;
    if (
      user.has(Trait.phi | Trait.position) ||
      fn.target.instrs.isBlockPrologue(user) ||
      !cycle.contains(user.block)
    )
      continue;
    const reg = getOrCreate(copies, user.block, recomputeIn);
    if (reg) use.setRegister(reg, use.subReg);
  }
  if ([...copies.values()].some(Boolean)) context.count('NumCycleSunk');
  if (result.firstUse) return;
  forgetDebugUses(result);
  instr.erase();
}
