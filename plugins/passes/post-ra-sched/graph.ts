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
  incoming: Edge[] = [];
  outgoing: Edge[] = [];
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
  const last = from.outgoing.length > 0 ? from.outgoing[from.outgoing.length - 1] : undefined;
  if (last?.to === to) {
    last.latency = Math.max(last.latency, latency);
    if (kind === 'order' && last.kind !== 'data') last.kind = kind;
    return;
  }
  const edge = { from, to, kind, reg, latency };
  // Most lists never get a second edge, and the first `push` makes room for seventeen.
  if (last) from.outgoing.push(edge);
  else from.outgoing = [edge];
  if (to.incoming.length > 0) to.incoming.push(edge);
  else to.incoming = [edge];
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
