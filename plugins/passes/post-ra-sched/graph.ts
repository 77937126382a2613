// The dependence graph of a region. Any order that follows its edges computes the same.

import {
  aliasing,
  allocated,
  cycles,
  type Instr,
  type MachineFunction,
  type PhysicalRegister,
  physicalRegisters,
  type RegisterOperand,
  Trait,
} from 'mirpipe';
import type { Region } from './regions';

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

/** What has happened to one register unit since the last write whose value is needed. */
interface History {
  /** The graph that the rest is about. */
  graph: number;
  /** That write, and the dead ones after it. Dead writes need no order among themselves. */
  writes: RegisterOperand[];
  writers: Node[];
  startsLive: boolean;
  readers: Node[];
}

export class GraphBuilder {
  private readonly histories: History[] = [];
  private graph = 0;

  constructor(private readonly fn: MachineFunction) {}

  /** The edges that registers give, without latencies. */
  registersOnly({ instrs }: Region): Node[] {
    this.graph++;
    return instrs.map((instr, index) => {
      const node = new Node(instr, index);
      this.addReads(node, false);
      this.addWrites(node);
      return node;
    });
  }

  build({ block, instrs, end }: Region): Graph {
    this.graph++;
    const memory = new MemoryOrder(this.fn, () => this.fn.get(cycles).depthOf(block) > 0);
    const nodes = instrs.map((instr, index) => {
      const node = new Node(instr, index);
      this.addReads(node, true);
      this.addWrites(node);
      memory.add(node);
      for (const { from, latency } of node.incoming) node.depth = Math.max(node.depth, from.depth + latency);
      return node;
    });
    const exit = end && new Node(end, nodes.length);
    if (exit) this.addReads(exit, true);
    for (let index = nodes.length - 1; index >= 0; index--) {
      const node = nodes[index];
      for (const { to, latency } of node.outgoing) node.height = Math.max(node.height, to.height + latency);
    }
    return { nodes, exit };
  }

  private addReads(node: Node, isTimed: boolean): void {
    const { scheduling } = this.fn.target;
    for (const use of node.instr.operands) {
      if (use.kind !== 'register' || use.isDef || use.isUndef) continue;
      const reg = allocated(use);
      if (reg.isConstant) continue;
      let previous: RegisterOperand | undefined;
      for (const unit of reg.units) {
        const { writes, writers, readers } = this.historyOf(unit);
        for (let at = 0; at < writes.length; at++) {
          if (writes[at] === previous) continue;
          previous = writes[at];
          const isFree = !isTimed || previous.instr.has(Trait.meta);
          connect(writers[at], node, 'data', isFree ? 0 : scheduling.latency(previous, use));
        }
        readers.push(node);
      }
    }
  }

  private addWrites(node: Node): void {
    for (const def of node.instr.operands) {
      if (def.kind !== 'register' || def.isUse) continue;
      const reg = allocated(def);
      if (reg.isConstant) continue;
      // Only flags and the like: a dead half of a pair may yet be claimed by an implicit definition.
      const isDead =
        def.isDead &&
        def.isImplicit &&
        node.instr.opcode.implicitDefs.includes(reg) &&
        !this.fn.get(physicalRegisters).isReserved(reg);
      for (const unit of reg.units) {
        const history = this.historyOf(unit);
        const { writers, readers } = history;
        for (const reader of readers) connect(reader, node, 'anti', 0, reg);
        const ordered = isDead ? Number(history.startsLive) : writers.length;
        for (let at = 0; at < ordered; at++)
          connect(writers[at], node, 'output', writers[at].instr.has(Trait.meta) ? 0 : 1, reg);
        if (isDead) {
          history.writes.push(def);
          writers.push(node);
        } else {
          history.writes = [def];
          history.writers = [node];
          history.readers = [];
          history.startsLive = true;
        }
      }
    }
  }

  private historyOf(unit: number): History {
    const { graph, histories } = this;
    if (histories[unit]?.graph !== graph)
      histories[unit] = { graph, writes: [], writers: [], startsLive: false, readers: [] };
    return histories[unit];
  }
}

/** Orders accesses that may conflict, and everything that touches memory against barriers. */
class MemoryOrder {
  private barrier: Node | undefined = undefined;
  /** Since the barrier. `follows` is the latest node that is known to come after the access. */
  private accesses: Access[] = [];

  constructor(
    private readonly fn: MachineFunction,
    private readonly isInLoop: () => boolean,
  ) {}

  add(node: Node): void {
    const { instr } = node;
    const isBarrier =
      instr.hasSideEffects ||
      instr.hasOrderedAccess ||
      instr.mayRaiseFloatException ||
      this.movesStackPointer(instr);
    if (!isBarrier && !instr.has(Trait.load | Trait.store)) return;
    const aliases = this.fn.get(aliasing);
    if (!isBarrier && !instr.mayStore && aliases.isInvariantLoad(instr)) return;
    if (this.barrier) order(this.barrier, node);
    if (isBarrier) {
      for (const access of this.accesses) order(access.node, node);
      this.barrier = node;
      this.accesses = [];
      return;
    }
    const conflicts = [];
    for (let at = this.accesses.length - 1; at >= 0; at--) {
      const earlier = this.accesses[at];
      if (earlier.follows !== node) {
        const other = earlier.node.instr;
        if (!other.mayStore && !instr.mayStore) continue;
        // Tail duplication can put the end of one trip and the start of the next in one block.
        if (!aliases.mayConflict(other, instr, this.isInLoop())) continue;
        order(earlier.node, node);
        conflicts.push(earlier);
      }
      for (const implied of earlier.conflicts) implied.follows = node;
    }
    this.accesses.push({ node, conflicts, follows: undefined });
  }

  /** Memory beyond the stack pointer can be overwritten at any time, whichever register leads to it. */
  private movesStackPointer(instr: Instr): boolean {
    const { tables } = this.fn.target;
    return instr.writes(tables.registerAt(tables.mode.stackPointer));
  }
}

interface Access {
  readonly node: Node;
  readonly conflicts: readonly Access[];
  follows: Node | undefined;
}

function order(from: Node, to: Node): void {
  connect(from, to, 'order', from.instr.mayStore && to.instr.mayLoad ? 1 : 0);
}

/** All the edges into one node are made before any into the next, so a repeat is the last one out. */
function connect(from: Node, to: Node, kind: Edge['kind'], latency: number, reg?: PhysicalRegister): void {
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
