// When code can move from the arms of a branch to just above it.

import { type Block, type Instr, LiveUnits, onlyComputes, type RegisterOperand } from 'mirpipe';
import { physicalOf, shapesFrame, writesReservedRegister } from 'mirpipe/codegen';
import { isBarrier, shareNoMemory, shareNoRegister } from './dependence';
import { isOrdinary } from './flow';

/** How far into an arm, and how far above a branch, the search goes. */
export const WINDOW = 12;

export function isArmOf(arm: Block, block: Block): boolean {
  return arm !== block && arm.predecessors.length === 1 && isOrdinary(arm);
}

export function canHoist(instr: Instr): boolean {
  return (
    onlyComputes(instr) && instr.defs.length > 0 && !shapesFrame(instr) && !writesReservedRegister(instr)
  );
}

/** Flags that an instruction destroys in passing. They may be destroyed wherever they are not live. */
export function isScratch(def: RegisterOperand): boolean {
  if (!def.isDead) return false;
  const { implicitDefs, operands } = def.instr.opcode;
  return def.isImplicit
    ? implicitDefs.includes(physicalOf(def))
    : operands[def.index]?.isOptionalDef === true;
}

/**
 * The instruction of `block` before which these can run, in place of after its branch. That is the branch,
 * or the comparison above it if they would destroy its flags.
 */
export function placeAbove(block: Block, instrs: readonly Instr[]): Instr | undefined {
  const scratch = instrs.flatMap(({ defs }) => defs.filter(isScratch).map(physicalOf));
  const live = new LiveUnits(block.fn).addLiveOuts(block);
  const [branch] = block.terminators;
  let isAboveBranches = false;
  for (let passed = block.last, count = 0; passed && count < WINDOW; passed = passed.previous) {
    if (passed.isDebug) continue;
    if (isBarrier(passed) || passed.isCall) break;
    for (const instr of instrs) {
      if (!shareNoRegister(instr, passed, isScratch)) return undefined;
      if (!passed.isBranch && !shareNoMemory(instr, passed)) return undefined;
    }
    count++;
    live.stepBackward(passed);
    isAboveBranches ||= passed === branch;
    if (isAboveBranches && !scratch.some((reg) => live.overlaps(reg))) return passed;
  }
  return undefined;
}

/** Whether the instruction could run where it did not, with these registers live, and do no harm. */
export function isHarmless(instr: Instr, live: LiveUnits): boolean {
  return !instr.mayLoad && instr.defs.every((def) => isScratch(def) || !live.overlaps(physicalOf(def)));
}

/** Once hoisted, it no longer runs only where its line does, nor only on the operands that its promises were about. */
export function dropClaims(instr: Instr): void {
  instr.update({ debugLocation: undefined, flags: instr.flags.filter((flag) => flag === 'nofpexcept') });
}
