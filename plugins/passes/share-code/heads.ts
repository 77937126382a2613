import { type Block, type Instr, LiveUnits, type MachineFunction, updateLiveness } from 'mirpipe';
import {
  bytesOf,
  depthFirst,
  forgetValuesPassedBy,
  mergeDetails,
  operationOf,
  whyNeverMerged,
} from 'mirpipe/codegen';
import { getOrCreate } from '../../support';
import type { ShareCodeContext } from './definition';
import { areIndependent, isBarrier, shareNoRegister } from './dependence';
import { canHoist, dropClaims, isArmOf, isHarmless, isScratch, placeAbove, WINDOW } from './hoisting';

/** How many blocks below its own arms a branch looks at. */
const DEEPER_ARMS = 16;
/** The most instructions that one block takes in. */
const MOST_HOISTED = 32;

/** An instruction near the start of its block. */
type Head = readonly [operation: string, instr: Instr];

/**
 * Makes one instruction of those that several arms start with. It may serve all the arms of a branch, or
 * some arms of a tree of branches, if it does no harm on the way to the others.
 */
export class HeadHoister {
  private readonly heads = new Map<Block, { version: number; list: Head[] }>();
  private readonly declined = new Set<Instr>();

  constructor(
    private readonly fn: MachineFunction,
    private readonly context: ShareCodeContext,
  ) {}

  /** Bottom up, so that an instruction goes no higher than it must. */
  run(): void {
    for (const block of this.fn.get(depthFirst).postorder) {
      if (!isFork(block)) continue;
      const arms = armsBelow(block);
      for (let count = 0; count < MOST_HOISTED && this.hoistOne(block, arms); ) count++;
    }
  }

  /** Returns whether it found something to ask about. */
  private hoistOne(block: Block, arms: readonly Block[]): boolean {
    const groups = new Map<string, Instr[]>();
    for (const arm of arms)
      for (const [operation, instr] of this.headsOf(arm))
        if (!this.declined.has(instr)) getOrCreate(groups, operation, () => []).push(instr);
    for (const alike of groups.values()) {
      const group = alike.length > 1 ? alike.filter(canBeFirst) : alike;
      if (group.length < 2) continue;
      const direct = group.filter((instr) => instr.block.predecessors[0] === block);
      const isOnEveryPath = direct.length === block.successors.length;
      const instrs = isOnEveryPath ? direct : this.harmlessAmong(group, block);
      const position = instrs.length > 1 && placeAbove(block, instrs);
      if (!position) continue;
      if (this.approves(instrs, block, isOnEveryPath)) this.hoist(instrs, position, isOnEveryPath);
      else for (const instr of instrs) this.declined.add(instr);
      return true;
    }
    return false;
  }

  private harmlessAmong(group: readonly Instr[], block: Block): Instr[] {
    const live = new LiveUnits(this.fn).addLiveOuts(block).addPristines();
    const canPass = (instr: Instr, other: Instr) =>
      other.isDebug || (!isBarrier(other) && !other.isCall && shareNoRegister(instr, other, isScratch));
    return group.filter(
      (instr) =>
        isHarmless(instr, live) &&
        blocksAbove(instr.block, block).every(({ instrs }) => instrs.every((other) => canPass(instr, other))),
    );
  }

  private approves(instrs: readonly Instr[], to: Block, isOnEveryPath: boolean): boolean {
    return this.context.decide('hoist-head', true, { instrs, to, isOnEveryPath }, () => ({
      applied: 'HeadHoisted',
      refused: 'HeadKept',
      message: `${instrs.length} blocks start with it`,
      instr: instrs[0],
      to,
    }));
  }

  private hoist(instrs: readonly Instr[], position: Instr, isOnEveryPath: boolean): void {
    const { block } = position;
    const [kept, ...others] = instrs;
    const passed = [...new Set(instrs.flatMap((instr) => [...blocksAbove(instr.block, block), instr.block]))];
    mergeDetails(instrs);
    if (!isOnEveryPath) dropClaims(kept);
    for (const instr of instrs) forgetValuesPassedBy(instr, 'previous');
    for (const other of others) other.erase();
    block.insert(kept, position);
    updateLiveness(passed, [block]);
    this.context.count('NumHoisted', others.length);
    this.context.count('NumBytesSaved', others.length * bytesOf(kept));
  }

  private headsOf(arm: Block): Head[] {
    const known = this.heads.get(arm);
    if (known?.version === arm.version) return known.list;
    const list = headOf(arm).map((instr): Head => [operationOf(instr, () => true), instr]);
    this.heads.set(arm, { version: arm.version, list });
    return list;
  }
}

/** Whether the block leaves in several ways, all by its branches. */
function isFork({ successors, terminators }: Block): boolean {
  return (
    successors.length > 1 &&
    terminators.length > 0 &&
    terminators.every((instr) => instr.isBranch && !instr.isCall) &&
    !successors.some((successor) => successor.isSideEntry)
  );
}

/** The blocks that can be reached only through the block's branch, and in one way. Nearest first. */
function armsBelow(block: Block): Block[] {
  const armsOf = (fork: Block) => fork.successors.filter((successor) => isArmOf(successor, fork));
  const arms = armsOf(block);
  const limit = arms.length + DEEPER_ARMS;
  for (const arm of arms)
    if (arms.length + arm.successors.length <= limit && isFork(arm)) arms.push(...armsOf(arm));
  return arms;
}

/** The blocks between an arm and a branch above it, from the top. */
function blocksAbove(arm: Block, top: Block): Block[] {
  const blocks = [];
  for (let [block] = arm.predecessors; block !== top; [block] = block.predecessors) blocks.unshift(block);
  return blocks;
}

/** The instructions near the start of the arm that could leave it, if those above them allow. */
function headOf(arm: Block): Instr[] {
  const head: Instr[] = [];
  for (let instr = arm.first, count = 0; instr && count < WINDOW; instr = instr.next) {
    if (instr.isDebug) continue;
    // A value that lived across a call would need a register that the call preserves.
    if (isBarrier(instr) || instr.isCall || instr.isTerminator) break;
    if (canHoist(instr) && !whyNeverMerged(instr)) head.push(instr);
    count++;
  }
  return head;
}

function canBeFirst(instr: Instr): boolean {
  for (let above = instr.previous; above; above = above.previous)
    if (!above.isDebug && !areIndependent(above, instr)) return false;
  return true;
}
