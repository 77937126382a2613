import { type Block, LiveUnits, type MachineFunction, updateLiveness } from 'mirpipe';
import type { ShareCodeContext } from './definition';
import { canBypass, normalExitOf, removeIfEmpty } from './flow';
import { canHoist, dropClaims, isArmOf, isHarmless, placeAbove, WINDOW } from './hoisting';

/**
 * Runs small arms above their branches, which saves the jump that one arm of two must end with:
 *
 *         CBNZ $x8, other              $w0 = MOV 2
 *         $w0 = MOV 2          =>      CBZ $x8, join
 *         B join                  other: ...
 *     other: ...
 */
export function speculate(fn: MachineFunction, context: ShareCodeContext): void {
  for (const arm of fn.blocks) {
    const [block] = arm.predecessors;
    const exit =
      block && isArmOf(arm, block) && !arm.successors.some((next) => next.isLandingPad) && normalExitOf(arm);
    if (exit && !exit.taken && normalExitOf(block)?.taken && canBypass(arm, exit.otherwise))
      speculateArm(arm, block, context);
  }
}

function speculateArm(arm: Block, block: Block, context: ShareCodeContext): void {
  const instrs = arm.instrs.filter((instr) => !instr.isDebug && !instr.isBranch);
  if (instrs.length > WINDOW || !instrs.every(canHoist)) return;
  const elsewhere = new LiveUnits(arm.fn).addPristines();
  for (const successor of block.successors) if (successor !== arm) elsewhere.addLiveIns(successor);
  const position = instrs.every((instr) => isHarmless(instr, elsewhere)) && placeAbove(block, instrs);
  if (!position) return;
  const isApproved = context.decide(
    'speculate',
    instrs.length <= context.options.speculationLimit,
    {
      from: arm,
      to: block,
      instrs,
    },
    () => ({
      applied: 'Speculated',
      refused: 'NotSpeculated',
      message: `its ${instrs.length} instructions do no harm on the other path`,
      from: arm,
      to: block,
    }),
  );
  if (!isApproved) return;
  for (const instr of instrs) {
    dropClaims(instr);
    block.insert(instr, position);
  }
  removeIfEmpty(arm);
  updateLiveness([], [block]);
  context.count('NumSpeculated');
}
