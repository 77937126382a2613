// The reductions that change control flow.

import { exitOf, fallsThrough, goesStraightOn } from '../../analysis/exits';
import { appendJump, retarget, setExit } from '../../edit/branches';
import { addIncoming, incomingOf, replaceIncoming, valueFrom } from '../../edit/phis';
import type { Block } from '../../machine/block';
import type { MachineFunction } from '../../machine/function';
import { useOf } from '../../machine/operand';
import { editing } from './draft';
import { withRepairs } from './repair';

/** Control that went to a removed block goes on to the nearest one that stays. */
export const blocks = editing(
  'blocks',
  (fn) => fn.blocks.slice(1),
  (fn, chosen) =>
    reshape(fn, () => {
      const removed = new Set(chosen);
      for (const block of fn.blocks.filter((each) => !removed.has(each)))
        for (const old of block.successors.filter((successor) => removed.has(successor))) {
          const way = old.isSideEntry ? undefined : findWayOut(old, removed);
          if (way && !block.successors.includes(way.to)) redirect(block, old, way);
          else cutEdge(block, old);
        }
    }),
);

export const edges = editing(
  'edges',
  (fn) => fn.blocks.flatMap((from) => from.successors.map((to) => ({ from, to }))).reverse(),
  (fn, chosen) =>
    reshape(fn, () => {
      for (const { from, to } of chosen) cutEdge(from, to);
    }),
);

/** Joins a block to its only predecessor. */
export const joins = editing(
  'jumps',
  (fn) => fn.blocks.filter(canJoin),
  (fn, chosen) =>
    reshape(fn, () => {
      for (const block of chosen) if (canJoin(block)) join(block.predecessors[0], block);
    }),
);

/** While the edit runs, every edge has a branch of its own, so the layout does not matter. */
function reshape(fn: MachineFunction, edit: () => void): void {
  const jumps = new Map<Block, Block['last']>();
  for (const block of fn.blocks) {
    if (!block.next || !fallsThrough(block) || block.next.isLandingPad) continue;
    appendJump(block, block.next);
    jumps.set(block, block.last);
  }
  withRepairs(fn, edit);
  for (const jump of [...jumps.values()]) {
    const isIdle = jump?.operands.some((to) => to.kind === 'block' && to.value === jump.block?.next);
    if (isIdle) jump?.erase();
  }
}

interface Way {
  /** The last removed block on the way, whose values the PHIs of `to` take. */
  readonly through: Block;
  readonly to: Block;
}

function findWayOut(start: Block, removed: ReadonlySet<Block>): Way | undefined {
  const seen = new Set([start]);
  for (const through of seen)
    for (const to of through.successors.filter((successor) => !successor.isSideEntry)) {
      if (!removed.has(to)) return { through, to };
      seen.add(to);
    }
  return undefined;
}

function redirect(block: Block, old: Block, { through, to }: Way): void {
  for (const phi of to.phis) {
    const { reg, subReg } = valueFrom(phi, through);
    if (reg.isVirtual) reg.clearKillFlags();
    addIncoming(phi, { value: useOf(reg, undefined, subReg), block });
  }
  retarget(block, old, to);
  const table = block.lastReal && block.fn.target.branches.jumpTable(block.lastReal);
  if (table !== undefined) block.fn.jumpTables.replace(old, to, table);
}

function cutEdge(block: Block, old: Block): void {
  if (!block.successors.includes(old)) return;
  const isNamed = block.terminators.some(({ operands }) =>
    operands.some((operand) => operand.kind === 'block' && operand.value === old),
  );
  const isAnalyzed = exitOf(block) !== undefined;
  block.removeSuccessor(old);
  const [next, ...others] = block.successors.filter((successor) => !successor.isSideEntry);
  // An indirect branch can do with one destination less, until it has only one.
  if (old.isSideEntry || (!isNamed && !isAnalyzed && others.length > 0)) return;
  for (const other of others) block.removeSuccessor(other);
  for (const terminator of block.terminators) if (terminator.isBranch) terminator.erase();
  if (next) appendJump(block, next);
}

function canJoin(block: Block): boolean {
  const [only, other] = block.predecessors;
  const isPlain = !block.isSideEntry && !block.isAddressTaken && block !== block.fn.entry;
  return isPlain && only !== undefined && only !== block && !other && goesStraightOn(only);
}

function join(first: Block, second: Block): void {
  const { fn } = first;
  setExit(first, { kind: 'fallthrough' });
  first.removeSuccessor(second);
  for (const instr of second.instrs) {
    if (!instr.isPhi) first.append(instr);
    else first.append(fn.createInstr('COPY', [instr.operands[0], incomingOf(instr)[0].value]));
  }
  for (const phi of second.phis) phi.erase();
  for (const successor of [...second.successors]) {
    first.addSuccessor(successor, second.probabilityOf(successor));
    for (const phi of successor.phis)
      replaceIncoming(phi, second, { value: valueFrom(phi, second), block: first });
  }
  for (const successor of [...second.successors]) second.removeSuccessor(successor);
}
