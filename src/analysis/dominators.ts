import { defineAnalysis } from '../machine/analysis';
import type { Block } from '../machine/block';
import type { MachineFunction } from '../machine/function';
import { filled } from '../support/collections';
import { DepthFirstSearch, depthFirst, type GraphNode, predecessorsOf, successorsOf } from './order';

/** A dominator or post-dominator tree. It may have several roots, which have no parent. */
export class DominatorTree<Node extends GraphNode = Block> {
  /** These are indexed by rank in the search. -1 is the parent of the roots. */
  private readonly parents: number[];
  /** A node's descendants are numbered from its `first` up to `first + size`. */
  private readonly first: number[];
  private readonly size: number[];
  /** The node that has each number. */
  private readonly numbered: number[];

  /** @internal `search` followed the edges that `edgesInto` gives in reverse. */
  constructor(
    private readonly search: DepthFirstSearch<Node>,
    edgesInto: (block: Node) => readonly Node[],
  ) {
    const count = search.preorder.length;
    const parents = immediateDominators(search, edgesInto);
    const size = filled(count, 1);
    const first = filled(count, 0);
    for (let node = count - 1; node >= 0; node--) if (parents[node] >= 0) size[parents[node]] += size[node];
    const numbered = filled(count, 0);
    const nextFree = filled(count + 1, 0);
    for (let node = 0; node < count; node++) {
      first[node] = nextFree[parents[node] + 1];
      nextFree[parents[node] + 1] += size[node];
      nextFree[node + 1] = first[node] + 1;
      numbered[first[node]] = node;
    }
    this.parents = parents;
    this.first = first;
    this.size = size;
    this.numbered = numbered;
  }

  /** False for a block that cannot run. */
  has(block: Node): boolean {
    return this.search.hasReached(block);
  }

  /** A block dominates itself, and any block dominates one that cannot run. */
  dominates(dominator: Node, block: Node): boolean {
    const upper = this.search.rank[dominator.id];
    const lower = this.search.rank[block.id];
    if (lower < 0 || upper < 0) return lower < 0;
    const distance = this.first[lower] - this.first[upper];
    return distance >= 0 && distance < this.size[upper];
  }

  parentOf(block: Node): Node | undefined {
    const parent = this.has(block) ? this.parents[this.search.rank[block.id]] : -1;
    return parent < 0 ? undefined : this.search.preorder[parent];
  }

  childrenOf(block: Node): readonly Node[] {
    const { search, first, size, numbered } = this;
    const node = search.rank[block.id];
    const children: Node[] = [];
    if (!(node >= 0)) return children;
    for (let at = first[node] + 1; at < first[node] + size[node]; at += size[numbered[at]])
      children.push(search.preorder[numbered[at]]);
    return children.reverse();
  }

  /** The nearest block that dominates both, if there is one. */
  commonDominator(first: Node, second: Node): Node | undefined {
    let common: Node | undefined = this.has(first) ? first : second;
    while (common && !this.dominates(common, second)) common = this.parentOf(common);
    return common;
  }
}

/** The Semi-NCA algorithm, on ranks. */
function immediateDominators<Node extends GraphNode>(
  search: DepthFirstSearch<Node>,
  edgesInto: (block: Node) => readonly Node[],
): number[] {
  const { preorder, rank } = search;
  const count = preorder.length;
  const parents = search.parents.slice();
  // A forest of the nodes done so far, with compressed paths: `lowest` is the least semidominator on the way to `ancestors`.
  const ancestors = parents.slice();
  const semidominators = parents.slice();
  const lowest = filled(count, 0);
  const path: number[] = [];

  for (let node = count - 1; node >= 0; node--) {
    const sources = edgesInto(preorder[node]);
    for (let index = 0; index < sources.length; index++) {
      const source = rank[sources[index].id];
      if (source < 0) continue;
      for (let step = source; step > node && ancestors[step] > node; step = ancestors[step]) path.push(step);
      for (let step = path.pop(); step !== undefined; step = path.pop()) {
        lowest[step] = Math.min(lowest[step], lowest[ancestors[step]]);
        ancestors[step] = ancestors[ancestors[step]];
      }
      semidominators[node] = Math.min(semidominators[node], source > node ? lowest[source] : source);
    }
    lowest[node] = semidominators[node];
  }
  for (let node = 0; node < count; node++) {
    while (parents[node] > semidominators[node]) parents[node] = parents[parents[node]];
  }
  return parents;
}

export const dominators = defineAnalysis<DominatorTree>({
  name: 'dominators',
  dependsOn: 'control-flow',
  compute: (fn) => new DominatorTree(fn.get(depthFirst), predecessorsOf),
});

/** Its roots are the blocks with no successor, and one block in each loop that never ends. */
export const postDominators = defineAnalysis<DominatorTree>({
  name: 'post-dominators',
  dependsOn: 'control-flow',
  compute(fn) {
    const search = new DepthFirstSearch(fn.blockIdBound, predecessorsOf);
    for (const block of fn.blocks) if (block.successors.length === 0) search.visit(block);
    if (search.preorder.length < fn.blocks.length) visitEndlessLoops(fn, search);
    return new DominatorTree(search, successorsOf);
  },
});

/** Takes the first blocks to be finished by a forward search as exits: the ends of the last loops. */
function visitEndlessLoops(fn: MachineFunction, backward: DepthFirstSearch): void {
  const forward = new DepthFirstSearch(fn.blockIdBound, successorsOf);
  for (const block of fn.blocks) if (!forward.hasReached(block)) forward.visit(block);
  for (const block of forward.postorder) if (!backward.hasReached(block)) backward.visit(block);
}
