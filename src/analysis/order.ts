import { defineAnalysis } from '../machine/analysis';
import type { Block } from '../machine/block';
import { filled } from '../support/collections';

/** A block, or a node of some other graph. Ids are dense. */
export interface GraphNode {
  readonly id: number;
}

/** A depth-first search. Arrays of numbers are indexed by block id. */
export class DepthFirstSearch<Node extends GraphNode = Block> {
  readonly preorder: Node[] = [];
  readonly postorder: Node[] = [];
  /** Each block's index in `preorder`; -1 if it has not been reached. */
  readonly rank: number[];
  /** By rank: the rank of the block that it was reached from; -1 for a root. */
  readonly parents: number[] = [];
  /** The rank past its last descendant. */
  private readonly subtreeEnd: number[];

  constructor(
    idBound: number,
    private readonly edgesOf: (block: Node) => readonly Node[],
  ) {
    this.rank = filled(idBound, -1);
    this.subtreeEnd = filled(idBound, 0);
  }

  hasReached(block: Node): boolean {
    return this.rank[block.id] >= 0;
  }

  /** A block counts as its own ancestor. */
  isAncestor(ancestor: Node, block: Node): boolean {
    const { rank } = this;
    return (
      rank[ancestor.id] >= 0 &&
      rank[ancestor.id] <= rank[block.id] &&
      rank[block.id] < this.subtreeEnd[ancestor.id]
    );
  }

  /** Searches on from a block that has not been reached. Edges are taken last first, as LLVM's cycles are found. */
  visit(root: Node): this {
    const { rank, preorder, parents, subtreeEnd } = this;
    // Until a block is finished, its entry in `subtreeEnd` counts the edges that have been taken.
    let current = preorder.push(root) - 1;
    rank[root.id] = current;
    parents.push(-1);
    while (current >= 0) {
      const block = preorder[current];
      const edges = this.edgesOf(block);
      let taken = subtreeEnd[block.id];
      while (taken < edges.length && rank[edges[edges.length - 1 - taken].id] >= 0) taken++;
      if (taken === edges.length) {
        subtreeEnd[block.id] = preorder.length;
        this.postorder.push(block);
        current = parents[current];
      } else {
        const next = edges[edges.length - 1 - taken];
        subtreeEnd[block.id] = taken + 1;
        parents.push(current);
        current = preorder.push(next) - 1;
        rank[next.id] = current;
      }
    }
    return this;
  }
}

export const successorsOf = (block: Block): readonly Block[] => block.successors;
export const predecessorsOf = (block: Block): readonly Block[] => block.predecessors;

/** The search from the entry block along successor edges. It reaches exactly the blocks that can run. */
export const depthFirst = defineAnalysis<DepthFirstSearch>({
  name: 'depth-first-order',
  dependsOn: 'control-flow',
  compute: (fn) => new DepthFirstSearch(fn.blockIdBound, successorsOf).visit(fn.entry),
});

/** The blocks that can run, each after its predecessors but for loops' back edges, in LLVM's order. */
export const reversePostorder = defineAnalysis<{ blocks: readonly Block[]; rank: Int32Array }>({
  name: 'reverse-postorder',
  dependsOn: 'control-flow',
  compute: (fn) => orderBlocks(fn.entry, fn.blockIdBound),
});

/** Reverse postorder for blocks of MIR or of IR. A block that cannot run has the rank -1. */
export function orderBlocks<Node extends GraphNode & { readonly successors: readonly Node[] }>(
  entry: Node,
  idBound: number,
): { blocks: readonly Node[]; rank: Int32Array } {
  const rank = new Int32Array(idBound).fill(-1);
  const blocks: Node[] = [];
  const path = [entry];
  // Until the search ends, a rank counts the edges that have been followed from its block.
  for (rank[entry.id] = 0; path.length > 0; ) {
    const block = path[path.length - 1];
    if (rank[block.id] === block.successors.length) {
      blocks.push(block);
      path.pop();
      continue;
    }
    const next = block.successors[rank[block.id]++];
    if (rank[next.id] >= 0) continue;
    rank[next.id] = 0;
    path.push(next);
  }
  blocks.reverse();
  for (let at = 0; at < blocks.length; at++) rank[blocks[at].id] = at;
  return { blocks, rank };
}

/** These blocks, and all that `edgesOf` leads to from them. */
export function reachableFrom(starts: Iterable<Block>, edgesOf = successorsOf): Set<Block> {
  const reached = new Set(starts);
  for (const block of reached) for (const next of edgesOf(block)) reached.add(next);
  return reached;
}
