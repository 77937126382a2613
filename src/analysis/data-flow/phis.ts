import type { Block } from '../../machine/block';
import type { MachineFunction } from '../../machine/function';
import { BitSet } from '../../support/bit-set';
import { dominators } from '../dominators';
import { depthFirst } from '../order';

/**
 * Finds, by block id, the variables that need a phi: those that may change on the way to the block
 * from its immediate dominator. `changed` starts as what each block writes, and is used up.
 *
 * That way runs up the dominator tree from each predecessor. Subtrees are finished bottom-up and
 * their paths compressed, so that the dominance frontiers, which can be quadratic, are never built.
 */
export function placePhis(fn: MachineFunction, changed: readonly BitSet[]): (BitSet | undefined)[] {
  const tree = fn.get(dominators);
  const { postorder } = fn.get(depthFirst);
  const phis = new Array<BitSet | undefined>(fn.blockIdBound).fill(undefined);
  const children: Block[][] = Array.from(phis, () => []);
  for (const block of postorder.toReversed()) {
    const parent = tree.parentOf(block);
    if (parent) children[parent.id].push(block);
  }

  /** Once a block has a link, `changed` covers the path from it up to just below the linked block. */
  const links = new Int32Array(fn.blockIdBound).fill(-1);
  const compress = (start: number): number => {
    const path = [];
    let top = start;
    for (; links[top] >= 0; top = links[top]) path.push(top);
    for (let index = path.length - 2; index >= 0; index--) {
      changed[path[index]].addAll(changed[path[index + 1]]);
      links[path[index]] = top;
    }
    return top;
  };

  const grow = (join: Block, dominator: Block): boolean => {
    const variables = phis[join.id] ?? new BitSet(changed[join.id].bound);
    phis[join.id] = variables;
    for (const predecessor of join.predecessors) {
      if (predecessor === dominator || !tree.has(predecessor)) continue;
      variables.addAll(changed[compress(predecessor.id)]);
      variables.addAll(changed[predecessor.id]);
    }
    return changed[join.id].addAll(variables);
  };

  for (const dominator of postorder) {
    const joins = children[dominator.id].filter((child) => child.predecessors.length > 1);
    // Siblings feed one another in a cycle only where control flow is irreducible.
    for (let hasGrown = joins.length > 0; hasGrown; ) {
      hasGrown = false;
      for (const join of joins) hasGrown = grow(join, dominator) || hasGrown;
    }
    for (const child of children[dominator.id]) links[child.id] = dominator.id;
  }
  return phis;
}
