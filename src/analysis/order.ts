import { defineAnalysis } from '../mir/analysis';
import type { Block } from '../mir/block';

/** A block, or a node of some other graph. Ids are dense. */
export interface GraphNode {
  readonly id: number;
}

/** A depth-first search. Arrays of numbers are indexed by block id. */
export class DepthFirstSearch<Node extends GraphNode = Block> {
  readonly preorder: Node[] = [];
  readonly postorder: Node[] = [];
  /** Each block's index in `preorder`; -1 if it has not been reached. */
  readonly rank: Int32Array;
  /** The rank of the block that it was reached from; -1 for a root. */
  readonly parentRank: Int32Array;
  /** The rank past its last descendant. */
  private readonly subtreeEnd: Int32Array;

  constructor(
    idBound: number,
    private readonly edgesOf: (block: Node) => readonly Node[],
  ) {
    this.rank = new Int32Array(idBound).fill(-1);
    this.parentRank = new Int32Array(idBound);
    this.subtreeEnd = new Int32Array(idBound);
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
    const path = [root];
    const remaining = [this.enter(root, -1)];
    while (path.length > 0) {
      const depth = path.length - 1;
      const block = path[depth];
      if (remaining[depth] === 0) {
        this.subtreeEnd[block.id] = this.preorder.length;
        this.postorder.push(block);
        path.pop();
        remaining.pop();
        continue;
      }
      const next = this.edgesOf(block)[--remaining[depth]];
      if (this.hasReached(next)) continue;
      path.push(next);
      remaining.push(this.enter(next, this.rank[block.id]));
    }
    return this;
  }

  private enter(block: Node, parentRank: number): number {
    this.rank[block.id] = this.preorder.push(block) - 1;
    this.parentRank[block.id] = parentRank;
    return this.edgesOf(block).length;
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
  compute(fn) {
    const lastFirst: Block[][] = [];
    for (const block of fn.blocks) lastFirst[block.id] = block.successors.toReversed();
    const search = new DepthFirstSearch(fn.blockIdBound, (block: Block) => lastFirst[block.id]);
    const blocks = search.visit(fn.entry).postorder.reverse();
    const rank = new Int32Array(fn.blockIdBound).fill(-1);
    for (let at = 0; at < blocks.length; at++) rank[blocks[at].id] = at;
    return { blocks, rank };
  },
});
