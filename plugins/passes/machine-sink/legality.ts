import {
  aliasing,
  type Block,
  cycles,
  dominators,
  Effect,
  hasEffect,
  type Instr,
  onlyComputes,
  type RegisterOperand,
  type VirtualRegister,
} from 'mirpipe';
import { isStableUse } from 'mirpipe/codegen';

/** Whether a load above this instruction could read something else below it. */
export function blocksLoads(instr: Instr): boolean {
  return (
    hasEffect(instr, Effect.store | Effect.call | Effect.fence) || (instr.mayLoad && instr.hasOrderedAccess)
  );
}

export function readsChangingMemory(instr: Instr): boolean {
  return instr.mayLoad && !instr.fn.get(aliasing).isInvariantLoad(instr);
}

/**
 * The virtual registers that the instruction defines, if it can leave its block: nothing there uses a
 * result, it has no other effect, and it depends on no physical register that changes.
 */
export function movableResults(instr: Instr): VirtualRegister[] | undefined {
  const { operands, block } = instr;
  let results: VirtualRegister[] | undefined;
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    if (operand.kind !== 'register' || !operand.isDef) continue;
    const { reg } = operand;
    if (!reg.isVirtual) {
      if (!operand.isDead && !reg.isNone) return undefined;
      continue;
    }
    for (let use = reg.firstUse; use; use = use.nextInChain)
      if (use.instr.block === block && !use.instr.isPhi) return undefined;
    if (!reg.regClass || !block.fn.target.sinking.canMoveDefs(reg.regClass)) return undefined;
    results = results ? [...results, reg] : [reg];
  }
  if (!results || !onlyComputes(instr)) return undefined;
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    if (operand.kind === 'register' && operand.isUse && !isStableUse(operand)) return undefined;
  }
  return results;
}

/** The block that needs the value. A PHI needs it at the end of the block that it comes from. */
function blockNeeding(use: RegisterOperand): Block {
  const source = use.instr.isPhi ? use.instr.operands[use.index + 1] : undefined;
  return source?.kind === 'block' ? source.value : use.instr.block;
}

/**
 * Whether only the PHIs of `to` use the register, and only for the edge from `from`. It is then
 * needed on that edge, which is no place for an instruction until the edge is split:
 *
 *     from:  %1 = DEC %0
 *            JE to          ; %1 is wasted on the other path
 *     to:    %2 = PHI %1, from, ...
 */
export function isOnlyUsedOnEdge(reg: VirtualRegister, from: Block, to: Block): boolean {
  for (let use = reg.firstUse; use; use = use.nextInChain) {
    if (use.instr.block !== to || !use.instr.isPhi || blockNeeding(use) !== from) return false;
  }
  return reg.firstUse !== undefined;
}

/** Whether a definition in `to`, or on the edge to it, would still reach every use. */
export function reachesAllUses(reg: VirtualRegister, from: Block, to: Block): boolean {
  const tree = from.fn.get(dominators);
  for (let use = reg.firstUse; use; use = use.nextInChain) {
    if (!tree.dominates(to, blockNeeding(use))) return isOnlyUsedOnEdge(reg, from, to);
  }
  return true;
}

/** Control reaches landing pads and `asm goto` targets from the middle of a block, so it may skip the instruction. */
export function canReceive(to: Block, instr: Instr): boolean {
  return !to.isSideEntry && to.fn.target.sinking.canSink(instr, to);
}

/** A dead definition of the flags, say, is harmless where it is, but not where they are live. */
export function clobbersLiveIn(instr: Instr, to: Block): boolean {
  return to.liveIns.length > 0 && instr.defs.some(({ reg }) => !reg.isVirtual && to.hasLiveIn(reg));
}

/** Whether the instruction would run on paths that bypass `from`, or once for each trip round a cycle. */
export function isSharedEntry(from: Block, to: Block): boolean {
  const cycle = from.fn.get(cycles).innermost(to);
  if (cycle && (cycle.header === to || (!cycle.isReducible && to.predecessors.length > 1))) return true;
  return !from.fn.get(dominators).dominates(from, to);
}

/**
 * Whether a value computed on the edge would be right. Unless only PHIs use it, the edge must be
 * the one way into `to` from above:
 *
 *     from:  JE to         ; a new block on this edge would define %1,
 *     other: JMP to        ; but not on this path
 *     to:    use %1
 */
export function canSinkOntoEdge(from: Block, to: Block, isForPhis: boolean): boolean {
  if (from === to || !to.predecessors.includes(from)) return false;
  const forest = from.fn.get(cycles);
  const cycle = forest.innermost(to);
  // A block on a back edge would add a jump to every trip.
  if (cycle && cycle === forest.innermost(from) && (!cycle.isReducible || cycle.header === to)) return false;
  const tree = from.fn.get(dominators);
  return isForPhis || to.predecessors.every((other) => other === from || tree.dominates(to, other));
}
