import { type Block, type Instr, LiveUnits, type MachineFunction, updateLiveness } from 'mirpipe';
import { bytesOf, depthFirst, forgetValuesPassedBy, mergeDetails } from 'mirpipe/codegen';
import { groupBy } from '../../support';
import type { ShareCodeContext } from './definition';
import { isBarrier, shareNoMemory, shareNoRegister } from './dependence';
import { canHoist, dropClaims, isArmOf, isHarmless, isScratch, placeAbove, WINDOW } from './hoisting';
import { hashOf, Operations, UNIQUE } from './operations';

/** How many blocks below its own arms a branch looks at. */
const DEEPER_ARMS = 16;
/** The most instructions that one block takes in. */
const MOST_HOISTED = 32;

/** An instruction near the start of its block. */
interface Head {
  readonly instr: Instr;
  readonly hash: number;
  /** Once another has its hash: the number of its operation, or `UNIQUE` if it cannot leave the block. */
  operation: number | undefined;
}

/**
 * Makes one instruction of those that several arms start with. It may serve all the arms of a branch, or
 * some arms of a tree of branches, if it does no harm on the way to the others.
 */
export class HeadHoister {
  private readonly operations = new Operations(() => true);
  private readonly declined = new Set<Instr>();
  private readonly heads = new Map<Block, { version: number; list: Head[] }>();
  /** For a fork that had nothing more to take, the sum of the versions of the blocks that it looked at. */
  private readonly settled = new Map<Block, number>();

  constructor(
    private readonly fn: MachineFunction,
    private readonly context: ShareCodeContext,
  ) {}

  /** Bottom up, so that an instruction goes no higher than it must. */
  run(): void {
    const forks = new Set(this.fn.get(depthFirst).postorder.filter(isFork));
    for (const block of forks) {
      const arms = armsBelow(block, forks);
      const versions = () =>
        [...arms, ...block.successors].reduce((sum, { version }) => sum + 1 + version, block.version);
      if (arms.length < 2 || this.settled.get(block) === versions()) continue;
      for (let count = 0; count < MOST_HOISTED && this.hoistOne(block, arms); ) count++;
      this.settled.set(block, versions());
    }
  }

  /** Returns whether it found something to ask about. */
  private hoistOne(block: Block, arms: readonly Block[]): boolean {
    for (const group of this.groupsIn(arms)) {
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

  /** Equal instructions, each of which could be the first of its arm. */
  private *groupsIn(arms: readonly Block[]): Generator<Instr[]> {
    const byHash = new Map<number, Head[]>();
    for (const arm of arms) {
      for (const head of this.headsOf(arm)) {
        if (head.operation === UNIQUE) continue;
        const alike = byHash.get(head.hash);
        if (alike) alike.push(head);
        else byHash.set(head.hash, [head]);
      }
    }
    for (const alike of byHash.values()) {
      if (alike.length < 2) continue;
      for (const heads of groupBy(alike, (head) => this.operationOf(head)).values())
        if (heads.length > 1) yield heads.map(({ instr }) => instr);
    }
  }

  private operationOf(head: Head): number | undefined {
    const { instr } = head;
    head.operation ??= canHoist(instr) && canBeFirst(instr) ? this.operations.numberOf(instr) : UNIQUE;
    return head.operation === UNIQUE || this.declined.has(instr) ? undefined : head.operation;
  }

  private headsOf(arm: Block): Head[] {
    const known = this.heads.get(arm);
    if (known?.version === arm.version) return known.list;
    const list: Head[] = [];
    // A value that lived across a call would need a register that the call preserves.
    for (
      let instr = arm.first;
      instr && list.length < WINDOW && !instr.isCall && !instr.isTerminator;
      instr = instr.next
    )
      if (!instr.isDebug) list.push({ instr, hash: hashOf(instr, true), operation: undefined });
    this.heads.set(arm, { version: arm.version, list });
    return list;
  }
}

/** Whether the block leaves in several ways, all by its branches. */
function isFork(block: Block): boolean {
  if (block.successors.length < 2 || block.successors.some((successor) => successor.isSideEntry))
    return false;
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

function canBeFirst(instr: Instr): boolean {
  for (let above = instr.previous; above; above = above.previous)
    if (!above.isDebug && !shareNoRegister(above, instr)) return false;
  // The questions about memory are the slow ones.
  for (let above = instr.previous; above; above = above.previous)
    if (!above.isDebug && (isBarrier(above) || !shareNoMemory(above, instr))) return false;
  return !isBarrier(instr);
}
