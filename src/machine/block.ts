import { NONE } from '../support/collections';
import type { MachineFunction } from './function';
import type { Instr } from './instr';
import type { Writable } from './operand';
import { Trait } from './target/opcode';
import type { PhysicalRegister } from './target/registers';

/** The weight that MIR gives an edge that is always taken. */
export const CERTAIN = 2 ** 31;

export interface LiveIn {
  readonly reg: PhysicalRegister;
  /** The lanes that are live; absent if all are. */
  readonly laneMask: bigint | undefined;
}

/** What MIR has in parentheses after a label. */
export interface BlockAttributes {
  /** The IR block that it came from, if `irName` does not say: a number, or a name in quotes. */
  readonly irBlock?: string;
  /** Whether an instruction takes its address. */
  readonly isAddressTaken?: boolean;
  /** The IR block whose address, taken by `blockaddress`, is this one's. */
  readonly addressOf?: string;
  readonly isLandingPad?: boolean;
  readonly isInlineAsmTarget?: boolean;
  readonly isFuncletEntry?: boolean;
  readonly isScopeEntry?: boolean;
  readonly alignment?: number;
  /** With basic-block sections: the section that it is in, and the number that profiles know it by. */
  readonly section?: string;
  readonly profileId?: string;
  /** If it starts in the middle of a call sequence, the bytes of arguments that are set up. */
  readonly callFrameSize?: number;
}

const NO_ATTRIBUTES: BlockAttributes = {};

function weightOf(probability: number): number {
  // A weight has 32 bits, which leaves room for a sum of two.
  if (!(probability >= 0 && probability < 2))
    throw new Error(`${probability} is not a probability, from 0 to 1`);
  return Math.round(probability * CERTAIN);
}

/** A basic block. Its methods keep edges, use lists and cached analyses true. */
export class Block {
  /** The blocks before and after this one in the function's layout. */
  readonly previous: Block | undefined = undefined;
  readonly next: Block | undefined = undefined;
  readonly first: Instr | undefined = undefined;
  readonly last: Instr | undefined = undefined;
  readonly successors: readonly Block[] = [];
  readonly predecessors: readonly Block[] = [];
  readonly liveIns: readonly LiveIn[] = NONE;
  /** The name of the IR block, as in `bb.1.loop`. */
  readonly irName: string | undefined = undefined;
  readonly attributes: BlockAttributes = NO_ATTRIBUTES;
  /** Counts edits to the block's instructions since it was read, for caches of facts about one block. */
  readonly version: number = 0;
  readonly isErased: boolean = false;
  /** Where the label's line starts in the source; -1 for a block that a pass made. */
  readonly sourceStart: number = -1;
  /** @internal One for each successor, as written: they need not add up, and are 0 if omitted. */
  readonly weights: number[] = [];
  /** @internal Where the label and lists end in the source, or -1 if they have changed. */
  headerEnd = -1;
  /** @internal Whether the source lists the successors, or leaves them to be inferred. */
  listsSuccessors = false;
  /** @internal Comments among the label and lists, each with its line ending. */
  headerComments = '';
  /** @internal Comment and blank lines after the last instruction. */
  linesBelow = '';
  private totalWeight = 0;

  /** @internal */
  constructor(
    readonly fn: MachineFunction,
    /** Dense and never reused, for side tables; see `fn.blockIdBound`. */
    readonly id: number,
    /** What follows `bb.`. */
    readonly number: number,
  ) {}

  /** A snapshot, so the block may be edited while it is iterated. */
  get instrs(): Instr[] {
    const instrs = [];
    for (let instr = this.first; instr; instr = instr.next) instrs.push(instr);
    return instrs;
  }

  get phis(): Instr[] {
    const phis = [];
    for (let instr = this.first; instr?.isPhi; instr = instr.next) phis.push(instr);
    return phis;
  }

  get terminators(): Instr[] {
    const terminators = [];
    for (let instr = this.last; instr?.has(Trait.terminator | Trait.debug); instr = instr.previous) {
      if (instr.isTerminator) terminators.push(instr);
    }
    return terminators.reverse();
  }

  /** The last instruction that is not a debug instruction. */
  get lastReal(): Instr | undefined {
    let instr = this.last;
    while (instr?.isDebug) instr = instr.previous;
    return instr;
  }

  /** The first instruction that new code may precede: past PHIs, labels and the target's prologue. */
  get insertionPoint(): Instr | undefined {
    const { instrs } = this.fn.target;
    let point = this.first;
    for (let instr = point; instr; instr = instr.next) {
      if (instr.has(Trait.phi | Trait.position) || instrs.isBlockPrologue(instr)) point = instr.next;
      else if (!instr.isDebug) break;
    }
    return point;
  }

  /** Whether its label, edges and live-ins come from the source, with no edit since. */
  get isAsRead(): boolean {
    return this.headerEnd >= 0;
  }

  get isLandingPad(): boolean {
    return this.attributes.isLandingPad === true;
  }

  get isFuncletEntry(): boolean {
    return this.attributes.isFuncletEntry === true;
  }

  /** Whether it ends by returning, or with a tail call. */
  get isReturn(): boolean {
    return this.lastReal?.isReturn === true;
  }

  /** Whether an `asm goto` jumps here. */
  get isInlineAsmTarget(): boolean {
    return this.attributes.isInlineAsmTarget === true;
  }

  /** Whether control gets here from the middle of another block: by unwinding, or by an `asm goto`. */
  get isSideEntry(): boolean {
    return this.isLandingPad || this.isInlineAsmTarget;
  }

  get isAddressTaken(): boolean {
    return this.attributes.isAddressTaken === true || this.attributes.addressOf !== undefined;
  }

  /** The name or number of the IR block that this one came from. */
  get irBlock(): string | undefined {
    return this.irName ?? this.attributes.irBlock;
  }

  /** The chance, from 0 to 1, that control leaves by the edge at `index` in `successors`. */
  probabilityAt(index: number): number {
    return this.totalWeight === 0 ? 1 / this.weights.length : this.weights[index] / this.totalWeight;
  }

  probabilityOf(successor: Block): number {
    const index = this.successors.indexOf(successor);
    return index < 0 ? 0 : this.probabilityAt(index);
  }

  /** Whether any part of `reg` is listed as live on entry. */
  hasLiveIn(reg: PhysicalRegister): boolean {
    return this.liveIns.some((liveIn) => liveIn.reg.overlaps(reg));
  }

  /** Puts `instr` before `position`, or last if there is none. An instruction already in a block moves. */
  insert(instr: Instr, position: Instr | undefined): void {
    if (position && position.block !== this) throw new Error(`'${position}' is not in ${this}`);
    if (instr.bundleHead || position?.bundleHead) throw new Error('a bundle is moved only as a whole');
    if (instr === position) return;
    if (this.isErased) this.fn.requireOwn(this);
    if (instr.block?.fn !== this.fn) this.fn.requireOwnOperands(instr.operands);
    instr.block?.detach(instr);
    instr.enter(this);
    const previous = position ? position.previous : this.last;
    this.join(previous, instr);
    this.join(instr, position);
    this.markInstrsEdited();
  }

  append(instr: Instr): void {
    this.insert(instr, undefined);
  }

  /** Probabilities are relative: those of a block are scaled to add up to 1. */
  addSuccessor(successor: Block, probability = 0): void {
    this.fn.requireOwn(this);
    this.fn.requireOwn(successor);
    this.link(successor, weightOf(probability));
    this.markEdgesEdited();
  }

  removeSuccessor(successor: Block): void {
    const index = this.edgeTo(successor);
    this.setProbabilityAt(index, 0);
    (this.successors as Block[]).splice(index, 1);
    this.weights.splice(index, 1);
    successor.removePredecessor(this);
  }

  /** Changes the edge alone, keeping its probability. See `retarget` for the branches too. */
  replaceSuccessor(old: Block, replacement: Block): void {
    if (old === replacement) return;
    this.fn.requireOwn(replacement);
    const index = this.edgeTo(old);
    const existing = this.successors.indexOf(replacement);
    if (existing >= 0) {
      this.setProbabilityAt(
        existing,
        Math.min(this.weights[existing] + this.weights[index], 2 * CERTAIN - 1) / CERTAIN,
      );
      this.removeSuccessor(old);
      return;
    }
    (this.successors as Block[])[index] = replacement;
    old.removePredecessor(this);
    (replacement.predecessors as Block[]).push(this);
    this.markEdgesEdited();
  }

  setProbabilityAt(index: number, probability: number): void {
    if (this.weights[index] === undefined) throw new Error(`${this} has no successor at index ${index}`);
    const weight = weightOf(probability);
    this.totalWeight += weight - this.weights[index];
    this.weights[index] = weight;
    this.markEdgesEdited();
  }

  setLiveIns(liveIns: readonly LiveIn[]): void {
    (this as Writable<Block>).liveIns = liveIns;
    this.headerEnd = -1;
    this.markInstrsEdited();
  }

  /** Lists `reg` as live on entry, unless it or a register that contains it is listed whole. */
  addLiveIn(reg: PhysicalRegister): void {
    if (!this.liveIns.some((liveIn) => liveIn.laneMask === undefined && liveIn.reg.contains(reg)))
      this.setLiveIns([...this.liveIns, { reg, laneMask: undefined }]);
  }

  setAttributes(changes: Pick<BlockAttributes, 'alignment' | 'callFrameSize' | 'isAddressTaken'>): void {
    (this as Writable<Block>).attributes = { ...this.attributes, ...changes };
    this.markEdgesEdited();
  }

  toString(): string {
    return `%bb.${this.number}`;
  }

  /** @internal Adds an edge, which is no edit if the source has it. */
  link(successor: Block, weight: number): void {
    (this.successors as Block[]).push(successor);
    (successor.predecessors as Block[]).push(this);
    this.weights.push(weight);
    this.totalWeight += weight;
  }

  /** @internal Adds the next instruction of the source. It counts as an edit only if its text is not true. */
  appendAsRead(instr: Instr): void {
    const { last } = this;
    instr.enter(this);
    (instr as Writable<Instr>).previous = last;
    if (last === undefined) (this as Writable<Block>).first = instr;
    else (last as Writable<Instr>).next = instr;
    (this as Writable<Block>).last = instr;
    if (instr.sourceEnd < 0) this.markInstrsEdited();
  }

  /** @internal Takes `instr` out of the list, leaving its operands in their use lists. */
  detach(instr: Instr): void {
    if (instr.next) instr.next.linesAbove = instr.linesAbove + instr.next.linesAbove;
    else this.linesBelow = instr.linesAbove + this.linesBelow;
    instr.linesAbove = '';
    this.join(instr.previous, instr.next);
    this.markInstrsEdited();
  }

  /** @internal */
  markInstrsEdited(): void {
    (this as Writable<Block>).version++;
    this.fn.markEdited();
  }

  private edgeTo(successor: Block): number {
    const index = this.successors.indexOf(successor);
    if (index < 0) throw new Error(`${successor} is not a successor of ${this}`);
    return index;
  }

  private markEdgesEdited(): void {
    this.headerEnd = -1;
    this.fn.markControlFlowEdited();
  }

  private removePredecessor(predecessor: Block): void {
    // Passes remove many edges in their order or in its reverse, so the search is from both ends.
    const list = this.predecessors as Block[];
    let [low, high] = [0, list.length - 1];
    for (; low < high && list[low] !== predecessor && list[high] !== predecessor; low++) high--;
    list.splice(list[high] === predecessor ? high : low, 1);
  }

  private join(before: Writable<Instr> | undefined, after: Writable<Instr> | undefined): void {
    if (before) before.next = after as Instr | undefined;
    else (this as Writable<Block>).first = after as Instr | undefined;
    if (after) after.previous = before as Instr | undefined;
    else (this as Writable<Block>).last = before as Instr | undefined;
  }
}
