import {
  allocated,
  type Block,
  bytesOf,
  forgetValuesPassedBy,
  type Instr,
  LiveUnits,
  type MachineFunction,
  mergeDetails,
  operationOf,
  physicalRegisters,
  type RegisterOperand,
  recomputeLiveIns,
  recomputeLivenessFlags,
  whyNeverMerged,
} from 'mirpipe';
import type { ShareCodeContext } from './definition';
import { areIndependent, isBarrier, onlyComputes, shareNoMemory, shareNoRegister } from './dependence';
import { canBypass, isOrdinary, removeIfEmpty, targetsOf } from './flow';

/** How far into an arm, and how far above a branch, the search goes. */
const WINDOW = 12;

/** Moves code from the arms of branches to just above them. */
export class Hoister {
  constructor(
    private readonly fn: MachineFunction,
    private readonly context: ShareCodeContext,
  ) {}

  /** Bottom up, so that what is hoisted into a block can go on up from there. */
  hoistHeads(): void {
    for (const block of this.fn.blocks.toReversed()) {
      const targets = targetsOf(block);
      if (!targets?.taken || !isArmOf(targets.taken, block) || !isArmOf(targets.onward, block)) continue;
      const declined = new Set<Instr>();
      while (this.hoistOne(block, targets.taken, targets.onward, declined));
    }
  }

  speculate(): void {
    for (const arm of this.fn.blocks) {
      const [block] = arm.predecessors;
      const targets = block && isArmOf(arm, block) && targetsOf(arm);
      if (targets && !targets.taken && targetsOf(block)?.taken && canBypass(arm, targets.onward))
        this.speculateArm(arm, block);
    }
  }

  /** Returns whether it found another pair to ask about. */
  private hoistOne(block: Block, arm: Block, otherArm: Block, declined: Set<Instr>): boolean {
    const { context } = this;
    const others = headOf(otherArm);
    const keyOf = (instr: Instr) => operationOf(instr, () => true);
    for (const instr of headOf(arm)) {
      const other = others.find((twin) => twin.opcode === instr.opcode && keyOf(twin) === keyOf(instr));
      const position = other && !declined.has(instr) && placeAbove(block, [instr, other]);
      if (!position) continue;
      const isApproved = context.decide('hoist-head', true, { instr, other, to: block });
      context.remark?.({
        kind: isApproved ? 'applied' : 'refused',
        name: isApproved ? 'HeadHoisted' : 'HeadKept',
        message: `${otherArm} starts with the same`,
        instr,
        to: block,
        decision: 'hoist-head',
      });
      if (!isApproved) {
        declined.add(instr);
        return true;
      }
      context.count('NumHoisted');
      context.count('NumBytesSaved', bytesOf(instr));
      mergeDetails([instr, other]);
      for (const moved of [instr, other]) forgetValuesPassedBy(moved, 'previous');
      other.erase();
      block.insert(instr, position);
      recomputeLiveIns([arm, otherArm]);
      for (const changed of [block, arm, otherArm]) recomputeLivenessFlags(changed);
      return true;
    }
    return false;
  }

  private speculateArm(arm: Block, block: Block): void {
    const { context } = this;
    const instrs = arm.instrs.filter((instr) => !instr.isDebug && !instr.isBranch);
    if (instrs.length > WINDOW || !instrs.every((instr) => canHoist(instr) && !instr.mayLoad)) return;
    const position = placeAbove(block, instrs);
    const elsewhere = new LiveUnits(this.fn).addPristines();
    for (const successor of block.successors) if (successor !== arm) elsewhere.addLiveIns(successor);
    const clobbers = (instr: Instr) =>
      instr.defs.some((def) => !isScratch(def) && elsewhere.overlaps(allocated(def)));
    if (!position || instrs.some(clobbers)) return;
    const isApproved = context.decide('speculate', instrs.length <= context.options.speculationLimit, {
      from: arm,
      to: block,
      instrs,
    });
    context.remark?.({
      kind: isApproved ? 'applied' : 'refused',
      name: isApproved ? 'Speculated' : 'NotSpeculated',
      message: `its ${instrs.length} instructions do no harm on the other path`,
      from: arm,
      to: block,
      decision: 'speculate',
    });
    if (!isApproved) return;
    for (const instr of instrs) {
      // It no longer runs only where its line does, nor only on the operands that its promises were about.
      instr.update({ debugLocation: undefined, flags: instr.flags.filter((flag) => flag === 'nofpexcept') });
      block.insert(instr, position);
    }
    removeIfEmpty(arm);
    recomputeLivenessFlags(block);
    context.count('NumSpeculated');
  }
}

function isArmOf(arm: Block, block: Block): boolean {
  return arm !== block && arm.predecessors.length === 1 && isOrdinary(arm);
}

function canHoist(instr: Instr): boolean {
  const physical = instr.fn.get(physicalRegisters);
  const isFree = (def: RegisterOperand) => allocated(def).isConstant || !physical.isReserved(allocated(def));
  return onlyComputes(instr) && instr.defs.length > 0 && instr.defs.every(isFree);
}

/** The instructions that could be the first of the arm. */
function headOf(arm: Block): Instr[] {
  const passed: Instr[] = [];
  const head: Instr[] = [];
  for (let instr = arm.first; instr && passed.length < WINDOW; instr = instr.next) {
    if (instr.isDebug) continue;
    // A value that lived across a call would need a register that the call preserves.
    if (isBarrier(instr) || instr.isCall || instr.isTerminator) break;
    const candidate = instr;
    if (
      canHoist(instr) &&
      !whyNeverMerged(instr) &&
      passed.every((other) => areIndependent(other, candidate))
    )
      head.push(instr);
    passed.push(instr);
  }
  return head;
}

/** Flags that an instruction destroys in passing. They may be destroyed wherever they are not live. */
function isScratch(def: RegisterOperand): boolean {
  return def.isDead && def.isImplicit && def.instr.opcode.implicitDefs.includes(allocated(def));
}

/**
 * The instruction of `block` before which these can run, in place of after its branch. That is the branch,
 * or the comparison above it if they would destroy its flags.
 */
function placeAbove(block: Block, instrs: readonly Instr[]): Instr | undefined {
  const scratch = instrs.flatMap(({ defs }) => defs.filter(isScratch).map(allocated));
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
