import type { Block } from '../machine/block';
import { createJumpBlock } from './blocks';
import { fitBranchesToLayout, retarget } from './branches';
import { renameIncoming } from './phis';

/**
 * Puts a new block on the edge from `from` to `to`, right after `from` in the layout.
 * Returns undefined, changing nothing, if the branch cannot be redirected.
 */
export function splitEdge(from: Block, to: Block): Block | undefined {
  const { fn } = from;
  const { branches } = fn.target;
  if (!from.successors.includes(to)) throw new Error(`${to} is not a successor of ${from}`);
  if (to.isSideEntry || branches.needsStructuredFlow) return undefined;
  const exit = branches.analyze(from);
  const jumpTable = exit ? undefined : privateJumpTable(from, to);
  if (!exit && jumpTable === undefined) return undefined;
  // Two edges to the same block cannot be told apart.
  if (exit?.kind === 'conditional' && exit.target === (exit.otherwise ?? from.next)) return undefined;

  const fallthrough = from.next;
  const middle = createJumpBlock(to, from);
  retarget(from, to, middle);
  if (jumpTable === undefined) fitBranchesToLayout(from, fallthrough === to ? middle : fallthrough);
  else fn.jumpTables.replace(to, middle, jumpTable);
  renameIncoming(to, from, middle);
  return middle;
}

/** The jump table that `from` reaches `to` through, if no other block can be using it. */
function privateJumpTable(from: Block, to: Block): number | undefined {
  const { branches } = from.fn.target;
  const tableOf = (block: Block) => {
    const [branch] = block.terminators;
    return branch && branches.jumpTable(branch);
  };
  const id = tableOf(from);
  const entries = id === undefined ? undefined : from.fn.jumpTables.all.get(id);
  if (!entries?.includes(to)) return undefined;
  // Any user of the table is a predecessor of every block in it.
  const mayUseTable = (block: Block) =>
    block !== from && !branches.analyze(block) && (tableOf(block) ?? id) === id;
  return entries[0].predecessors.some(mayUseTable) ? undefined : id;
}
