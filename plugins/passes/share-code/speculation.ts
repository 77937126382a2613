import { type Block, type Instr, LiveUnits, type MachineFunction, updateLiveness } from 'mirpipe';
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
    if (arm.predecessors.length !== 1 || arm.successors.length !== 1) continue;
    const [block] = arm.predecessors;
    const instrs = isArmOf(arm, block) && block.successors.length > 1 && hoistableCodeOf(arm);
    if (instrs && normalExitOf(arm) && normalExitOf(block)?.taken && canBypass(arm, arm.successors[0]))
      speculateArm(arm, instrs, block, context);
  }
}

/** All but its branch, if that is little and can all be hoisted. */
function hoistableCodeOf(arm: Block): Instr[] | undefined {
  const instrs = [];
  for (let instr = arm.first; instr; instr = instr.next)
    if (!instr.isDebug && !instr.isBranch && (instrs.push(instr) > WINDOW || !canHoist(instr)))
      return undefined;
  return instrs;
}

function speculateArm(arm: Block, instrs: readonly Instr[], block: Block, context: ShareCodeContext): void {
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
