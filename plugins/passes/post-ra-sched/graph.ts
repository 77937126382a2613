// The dependence graph of a region. Any order that follows its edges computes the same.

import type { Instr, PhysicalRegister } from 'mirpipe';

export interface Edge {
  readonly from: Node;
  readonly to: Node;
  kind: 'data' | 'anti' | 'output' | 'order';
  /** What `to` overwrites, if the edge is `anti` or `output`. */
  readonly reg: PhysicalRegister | undefined;
  /** The least number of cycles from the start of one to the start of the other. */
  latency: number;
}

export class Node {
  /** At most one edge joins two nodes. */
  readonly incoming: Edge[] = [];
  readonly outgoing: Edge[] = [];
  depth = 0;
  height = 0;

  constructor(
    readonly instr: Instr,
    readonly index: number,
  ) {}
}

export interface Graph {
  /** In the region's order. */
  readonly nodes: readonly Node[];
  /** The instruction after the region, with an edge from each node whose result it reads. */
  readonly exit: Node | undefined;
}

/** All the edges into one node are made before any into the next, so a repeat is the last one out. */
export function connect(
  from: Node,
  to: Node,
  kind: Edge['kind'],
  latency: number,
  reg?: PhysicalRegister,
): void {
  if (from === to) return;
  const last = from.outgoing[from.outgoing.length - 1];
  if (last?.to === to) {
    last.latency = Math.max(last.latency, latency);
    if (kind === 'order' && last.kind !== 'data') last.kind = kind;
    return;
  }
  const edge = { from, to, kind, reg, latency };
  from.outgoing.push(edge);
  to.incoming.push(edge);
}

/** The nodes of one longest path. Where paths tie, it takes an edge that renaming could remove. */
export function criticalPath({ nodes }: Graph): Set<Node> {
  const path = new Set<Node>();
  const length = ({ depth, height }: Node) => depth + height;
  let node: Node | undefined = nodes.reduce((best, other) => (length(other) >= length(best) ? other : best));
  while (node) {
    path.add(node);
    const tight: Edge[] = node.incoming.filter(({ from, to, latency }) => from.depth + latency === to.depth);
    node = (tight.find(({ kind }) => kind === 'anti') ?? tight[0])?.from;
  }
  return path;
}
