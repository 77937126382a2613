import { type Block, type Instr, LiveUnits, type MachineFunction, updateLiveness } from 'mirpipe';
import {
  bytesOf,
  depthFirst,
  forgetValuesPassedBy,
  mergeDetails,
} from 'mirpipe/codegen';
import { getOrCreate } from '../../support';
import type { ShareCodeContext } from './definition';
import { areIndependent, isBarrier, shareNoRegister } from './dependence';
import { canHoist, dropClaims, isArmOf, isHarmless, isScratch, placeAbove, WINDOW } from './hoisting';
import { hashOf, Operations, SharedHashes, UNIQUE } from './operations';

/** How many blocks below its own arms a branch looks at. */
const DEEPER_ARMS = 16;
/** The most instructions that one block takes in. */
const MOST_HOISTED = 32;

/** The instructions near the start of a block that could leave it, and that have a like in another, each with its number. */
interface Head {
  readonly version: number;
  readonly instrs: readonly Instr[];
  readonly operations: readonly number[];
}

/**
 * Makes one instruction of those that several arms start with. It may serve all the arms of a branch, or
 * some arms of a tree of branches, if it does no harm on the way to the others.
 */
export class HeadHoister {
  private readonly operations = new Operations(() => true);
  private readonly declined = new Set<Instr>();
  private readonly shared = new SharedHashes<Block>();
  /** By block id. */
  private readonly heads: (Head | undefined)[];

  constructor(
    private readonly fn: MachineFunction,
    private readonly context: ShareCodeContext,
  ) {
    this.heads = new Array(fn.blockIdBound).fill(undefined);
  }

  /** Bottom up, so that an instruction goes no higher than it must. */
  run(): void {
    for (const block of this.fn.blocks)
      if (block.predecessors.length === 1) this.shared.add(startOf(block).map((instr) => hashOf(instr, true)), block);
    const forks = this.fn.get(depthFirst).postorder.filter(isFork);
    const isBranching = new Set(forks);
    for (const block of forks) {
      const arms = armsBelow(block, isBranching);
      for (let count = 0; arms.length > 1 && count < MOST_HOISTED && this.hoistOne(block, arms); ) count++;
    }
  }

  /** Returns whether it found something to ask about. */
  private hoistOne(block: Block, arms: readonly Block[]): boolean {
    const groups = new Map<number, Instr[]>();
    for (const arm of arms) {
      const { instrs, operations } = this.headOf(arm);
      for (let index = 0; index < instrs.length; index++)
        if (!this.declined.has(instrs[index])) getOrCreate(groups, operations[index], () => []).push(instrs[index]);
    }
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

  private headOf(arm: Block): Head {
    const known = this.heads[arm.id];
    if (known?.version === arm.version) return known;
    const head = { version: arm.version, instrs: [] as Instr[], operations: [] as number[] };
    const start = startOf(arm);
    // Nothing passes a barrier, but it is worth looking for one only above an instruction that could move.
    let clear = 0;
    for (let index = 0; index < start.length; index++) {
      const instr = start[index];
      if (!this.shared.has(hashOf(instr, true))) continue;
      while (clear <= index && !isBarrier(start[clear])) clear++;
      const operation = clear > index && canHoist(instr) ? this.operations.numberOf(instr) : UNIQUE;
      if (operation === UNIQUE) continue;
      head.instrs.push(instr);
      head.operations.push(operation);
    }
    this.heads[arm.id] = head;
    return head;
  }
}

/** Whether the block leaves in several ways, all by its branches. */
function isFork(block: Block): boolean {
  if (block.successors.length < 2 || block.successors.some((successor) => successor.isSideEntry)) return false;
  const { terminators } = block;
  return terminators.length > 0 && terminators.every((instr) => instr.isBranch && !instr.isCall);
}

/** The blocks that can be reached only through the block's branch, and in one way. Nearest first. */
function armsBelow(block: Block, forks: ReadonlySet<Block>): Block[] {
  const arms = block.successors.filter((successor) => isArmOf(successor, block));
  const limit = arms.length + DEEPER_ARMS;
  for (const arm of arms)
    if (arms.length + arm.successors.length <= limit && forks.has(arm))
      for (const successor of arm.successors) if (isArmOf(successor, arm)) arms.push(successor);
  return arms;
}

/** The blocks between an arm and a branch above it, from the top. */
function blocksAbove(arm: Block, top: Block): Block[] {
  const blocks = [];
  for (let [block] = arm.predecessors; block !== top; [block] = block.predecessors) blocks.unshift(block);
  return blocks;
}

/** The first few instructions. A value that lived across a call would need a register that the call preserves. */
function startOf(arm: Block): Instr[] {
  const start: Instr[] = [];
  for (let instr = arm.first; instr && start.length < WINDOW && !instr.isCall && !instr.isTerminator; instr = instr.next)
    if (!instr.isDebug) start.push(instr);
  return start;
}

function canBeFirst(instr: Instr): boolean {
  for (let above = instr.previous; above; above = above.previous)
    if (!above.isDebug && !areIndependent(above, instr)) return false;
  return true;
}
