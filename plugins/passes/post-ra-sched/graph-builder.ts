import { cycles, type MachineFunction, physicalRegisters, type RegisterOperand } from 'mirpipe';
import { physicalOf, Trait } from 'mirpipe/codegen';
import { connect, type Graph, Node } from './graph';
import { MemoryOrder } from './memory-order';
import type { Region } from './regions';

/** What has happened to one register unit since the last write whose value is needed. */
interface History {
  /** The graph that the rest is about. */
  graph: number;
  /** That write, and the dead ones after it. Dead writes need no order among themselves. */
  readonly writes: RegisterOperand[];
  readonly writers: Node[];
  startsLive: boolean;
  readonly readers: Node[];
  /** How much of each list is in use. Making new ones took most of the time. */
  writeCount: number;
  readCount: number;
}

export class GraphBuilder {
  private readonly histories: (History | undefined)[];
  private graph = 0;

  constructor(private readonly fn: MachineFunction) {
    this.histories = new Array(fn.target.tables.unitCount).fill(undefined);
  }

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
    const { operands } = node.instr;
    for (let index = 0; index < operands.length; index++) {
      const use = operands[index];
      if (use.kind !== 'register' || use.isDef || use.isUndef) continue;
      const reg = physicalOf(use);
      if (reg.isConstant) continue;
      let previous: RegisterOperand | undefined;
      for (let part = 0; part < reg.units.length; part++) {
        const history = this.historyOf(reg.units[part]);
        const { writes, writers, writeCount } = history;
        for (let at = 0; at < writeCount; at++) {
          if (writes[at] === previous) continue;
          previous = writes[at];
          const isFree = !isTimed || previous.instr.has(Trait.meta);
          connect(writers[at], node, 'data', isFree ? 0 : scheduling.latency(previous, use));
        }
        history.readers[history.readCount++] = node;
      }
    }
  }

  private addWrites(node: Node): void {
    const { operands } = node.instr;
    for (let index = 0; index < operands.length; index++) {
      const def = operands[index];
      if (def.kind !== 'register' || def.isUse) continue;
      const reg = physicalOf(def);
      if (reg.isConstant) continue;
      // Only flags and the like: a dead half of a pair may yet be claimed by an implicit definition.
      const isDead =
        def.isDead &&
        def.isImplicit &&
        node.instr.opcode.implicitDefs.includes(reg) &&
        !this.fn.get(physicalRegisters).isReserved(reg);
      for (let part = 0; part < reg.units.length; part++) {
        const history = this.historyOf(reg.units[part]);
        const { writers, readers } = history;
        for (let at = 0; at < history.readCount; at++) connect(readers[at], node, 'anti', 0, reg);
        const ordered = isDead ? Number(history.startsLive) : history.writeCount;
        for (let at = 0; at < ordered; at++)
          connect(writers[at], node, 'output', writers[at].instr.has(Trait.meta) ? 0 : 1, reg);
        if (!isDead) {
          forget(history);
          history.startsLive = true;
        }
        history.writes[history.writeCount] = def;
        writers[history.writeCount++] = node;
      }
    }
  }

  private historyOf(unit: number): History {
    let history = this.histories[unit];
    if (!history) {
      history = {
        graph: 0,
        writes: [],
        writers: [],
        writeCount: 0,
        startsLive: false,
        readers: [],
        readCount: 0,
      };
      this.histories[unit] = history;
    }
    if (history.graph !== this.graph) {
      history.graph = this.graph;
      forget(history);
    }
    return history;
  }
}

function forget(history: History): void {
  history.writeCount = 0;
  history.readCount = 0;
  history.startsLive = false;
}
