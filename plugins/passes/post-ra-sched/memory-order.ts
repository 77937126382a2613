import { aliasing, type Instr, type MachineFunction, type PhysicalRegister } from 'mirpipe';
import { Trait } from 'mirpipe/codegen';
import { connect, type Node } from './graph';

/** How many of the latest nodes `ancestors` has a bit for. */
const REMEMBERED = 31;

/** Orders accesses that may conflict, and everything that touches memory against barriers. */
export class MemoryOrder {
  private barrier: Node | undefined = undefined;
  /** Since the barrier. */
  private accesses: Node[] = [];
  /** By node. Bit N says that it comes after the node N places before it, which spares asking about the two. */
  private readonly ancestors: number[] = [];
  private readonly stackPointer: PhysicalRegister;

  constructor(
    private readonly fn: MachineFunction,
    private readonly isInLoop: () => boolean,
  ) {
    const { tables } = fn.target;
    this.stackPointer = tables.registerAt(tables.mode.stackPointer);
  }

  /** Call for every node, once it has the edges that registers give. */
  add(node: Node): void {
    const { instr } = node;
    this.ancestors.push(1);
    for (const { from } of node.incoming) this.inherit(from, node);
    const isBarrier = this.isBarrier(instr);
    if (!isBarrier && !instr.has(Trait.load | Trait.store)) return;
    if (this.barrier && !this.isConstant(instr)) this.order(this.barrier, node);
    for (let at = this.accesses.length - 1; at >= 0; at--) {
      const earlier = this.accesses[at];
      if (this.isKnownToFollow(earlier, node)) continue;
      if (isBarrier ? !this.isConstant(earlier.instr) : this.mayConflict(earlier.instr, instr))
        this.order(earlier, node);
    }
    if (isBarrier) {
      this.barrier = node;
      this.accesses = [];
    } else this.accesses.push(node);
  }

  /** Memory beyond the stack pointer can be overwritten at any time, whichever register leads to it. */
  private isBarrier(instr: Instr): boolean {
    return (
      instr.hasSideEffects ||
      instr.hasOrderedAccess ||
      instr.mayRaiseFloatException ||
      instr.writes(this.stackPointer)
    );
  }

  private isConstant(instr: Instr): boolean {
    return !instr.mayStore && this.fn.get(aliasing).isInvariantLoad(instr) && !this.isBarrier(instr);
  }

  private mayConflict(first: Instr, second: Instr): boolean {
    if (!first.mayStore && !second.mayStore) return false;
    // Tail duplication can put the end of one trip and the start of the next in one block.
    return (
      this.fn.get(aliasing).mayConflict(first, second, this.isInLoop()) &&
      !this.isConstant(first) &&
      !this.isConstant(second)
    );
  }

  private isKnownToFollow(earlier: Node, node: Node): boolean {
    const distance = node.index - earlier.index;
    return distance < REMEMBERED && (this.ancestors[node.index] & (1 << distance)) !== 0;
  }

  private inherit(from: Node, to: Node): void {
    const distance = to.index - from.index;
    if (distance < REMEMBERED) this.ancestors[to.index] |= this.ancestors[from.index] << distance;
  }

  private order(from: Node, to: Node): void {
    connect(from, to, 'order', from.instr.mayStore && to.instr.mayLoad ? 1 : 0);
    this.inherit(from, to);
  }
}
