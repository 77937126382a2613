import type { EmbeddedFunction } from '../ir/function';
import type { LocatedError } from '../support/errors';
import { withoutBlankLines } from '../support/output';
import { ModuleEdits } from './additions';
import type { Analysis } from './analysis';
import { Block } from './block';
import { Frame } from './frame';
import { Instr } from './instr';
import { JumpTables } from './jump-tables';
import { defOf, isSameOperand, type Operand, RegisterFlag, useOf, type Writable } from './operand';
import type { Constant, FunctionProperties, Origin, Parts, TargetInfo } from './origin';
import { type Register, VirtualRegister } from './register';
import { findMismatch, requireOperands } from './signature';
import { RegisterClass } from './target/registers';
import type { Target } from './target/target';

/** One function of machine code. Passes cannot tell whether it came from a MIR file or from a running LLVM. */
export class MachineFunction<From extends Origin = Origin> {
  /** Tells it from a function of an IR file, in the hooks that get both. */
  readonly isIr = false;
  readonly name: string;
  readonly frame: Frame;
  readonly jumpTables: JumpTables;
  /** The first and last blocks in the layout. Passes only see functions that have a block. */
  readonly entry: Block = undefined as never;
  readonly lastBlock: Block = undefined as never;
  /** Indexed by id. */
  readonly virtualRegisters: readonly VirtualRegister[] = [];
  /** Every block's id is below this. */
  readonly blockIdBound: number = 0;
  /** Counts edits of any kind. */
  readonly version: number = 0;
  /** @internal Called with each newly computed analysis. */
  onAnalysis: ((analysis: Analysis<unknown>, result: unknown) => void) | undefined = undefined;
  /** @internal The parts that are no longer as the origin has them. */
  edits: Partial<Parts> = {};
  /** @internal What block labels are indented by. */
  indent = '  ';
  /** @internal */
  moduleEdits: ModuleEdits | undefined = undefined;
  private controlFlowVersion = 0;
  private layout: Block[] | undefined = undefined;
  private readonly byNumber: (Block | undefined)[] = [];
  private nextRegisterNumber: number | undefined = undefined;
  private readonly analyses = new Map<Analysis<unknown>, { version: number; result: unknown }>();

  /** @internal */
  constructor(
    /** @internal */
    readonly origin: From,
    readonly target: Target,
    /** The IR function that this one was compiled from, if there is any. */
    readonly ir: EmbeddedFunction | undefined,
  ) {
    this.name = origin.name;
    this.frame = new Frame(this);
    this.jumpTables = new JumpTables(this);
  }

  /** In layout order. A snapshot, so blocks may be added and erased while it is iterated. */
  get blocks(): readonly Block[] {
    if (!this.layout) {
      this.layout = [];
      for (let block: Block | undefined = this.entry; block; block = block.next) this.layout.push(block);
    }
    return this.layout;
  }

  /** A bundle counts as one, and a debug instruction as none. */
  get instrCount(): number {
    let count = 0;
    for (const block of this.blocks)
      for (let instr = block.first; instr; instr = instr.next) if (!instr.isDebug) count++;
    return count;
  }

  /** Whether the test holds for an instruction, or for a member of a bundle. */
  someInstr(test: (instr: Instr) => boolean): boolean {
    for (const block of this.blocks)
      for (let instr = block.first; instr; instr = instr.next)
        if (test(instr) || instr.bundled.some(test)) return true;
    return false;
  }

  /** Adds globals and declarations to the function's module. `ir.module` reads it. */
  get module(): ModuleEdits {
    this.moduleEdits ??= new ModuleEdits(this.ir?.module, this.markEdited.bind(this));
    return this.moduleEdits;
  }

  /** Those of all blocks, in layout order. A snapshot, as `block.instrs` is. */
  get instrs(): Instr[] {
    const instrs = [];
    for (let block: Block | undefined = this.entry; block; block = block.next)
      for (let instr = block.first; instr; instr = instr.next) instrs.push(instr);
    return instrs;
  }

  get isChanged(): boolean {
    return this.version > 0;
  }

  get optimizesForSize(): boolean {
    return this.ir !== undefined && (this.ir.has('optsize') || this.ir.has('minsize'));
  }

  get properties(): FunctionProperties {
    return this.part('properties');
  }

  get tracksLiveness(): boolean {
    return this.properties.tracksLiveness;
  }

  /** See `pooledConstant` for adding one. */
  get constants(): readonly Constant[] {
    return this.part('constants');
  }

  get targetInfo(): TargetInfo {
    return this.part('targetInfo');
  }

  setTargetInfo(key: string, value: string): void {
    this.setParts({ targetInfo: { ...this.targetInfo, [key]: value } });
  }

  /** The target's own flags for a register, such as AMDGPU's `WWM_REG`. */
  flagsOf(reg: VirtualRegister): readonly string[] {
    return this.part('registerFlags').get(reg.name) ?? [];
  }

  get<Result>(analysis: Analysis<Result>): Result {
    const { dependsOn } = analysis;
    const version =
      dependsOn === 'control-flow'
        ? this.controlFlowVersion
        : dependsOn === 'instructions'
          ? this.version
          : 0;
    const cached = this.analyses.get(analysis);
    if (cached?.version === version) return cached.result as Result;
    const result = analysis.compute(this);
    this.analyses.set(analysis, { version, result });
    this.onAnalysis?.(analysis, result);
    return result;
  }

  /** An empty block with no edges, placed after `previous`. */
  createBlock(previous: Block): Block {
    this.requireOwn(previous);
    const block = this.declareBlock(this.byNumber.length);
    // A blank line parts each block from the next.
    (previous.next ? block : previous).linesBelow += `${this.indent}\n`;
    this.placeBlock(block, previous);
    return block;
  }

  /** Erases a block that nothing branches to, with its instructions and outgoing edges. */
  eraseBlock(block: Block): void {
    this.requireOwn(block);
    const predecessor = block.predecessors.find((other) => other !== block);
    if (predecessor) throw new Error(`${block} cannot be erased, since ${predecessor} still leads to it`);
    if (this.entry === this.lastBlock)
      throw new Error(`${block} cannot be erased, since it is the only block`);
    // It can still be in a table that nothing uses.
    this.jumpTables.replace(block, undefined);
    for (const instr of block.instrs) instr.erase();
    for (const successor of block.successors.toReversed()) block.removeSuccessor(successor);
    const comments = withoutBlankLines(block.headerComments + block.linesBelow);
    const { previous } = block;
    if (previous && !block.next) previous.linesBelow = withoutBlankLines(previous.linesBelow);
    if (previous) previous.linesBelow += comments;
    this.join(previous, block.next);
    (block as Writable<Block>).isErased = true;
  }

  /** Lays the blocks out in this order, which has each once. Their branches are the caller's to change. */
  reorderBlocks(order: readonly Block[]): void {
    const given = new Set(order);
    if (order.length !== this.blocks.length || !this.blocks.every((block) => given.has(block)))
      throw new Error('a new order must have each block of the function once');
    const last = this.lastBlock;
    if (last !== order.at(-1)) last.linesBelow += `${this.indent}\n`;
    for (let index = 0; index <= order.length; index++) this.join(order[index - 1], order[index]);
    this.lastBlock.linesBelow = withoutBlankLines(this.lastBlock.linesBelow);
  }

  /** A register of a class, or a generic one with a type, such as `s32`, and a bank. */
  createRegister(kind: RegisterClass | string | { type: string; bank?: string }): VirtualRegister {
    const given = typeof kind === 'string' ? this.target.tables.regClass(kind) : kind;
    if (!(given instanceof RegisterClass || given?.type))
      throw new Error('a register needs a class or a type');
    this.nextRegisterNumber ??= this.virtualRegisters.reduce(
      (next, { name }) => (typeof name === 'number' ? Math.max(next, name + 1) : next),
      this.part('registerBound'),
    );
    const reg = this.declareRegister(this.nextRegisterNumber++);
    // Its definition may be one on which the class is not printed unasked.
    reg.hasLostDeclaration = true;
    if (given instanceof RegisterClass) reg.regClass = given;
    else [reg.type, reg.bank] = [given.type, given.bank ?? '_'];
    return reg;
  }

  /**
   * An instruction in no block yet. The opcode's implicit operands are added, unless they are among
   * those given. A register operand that is in use, here or elsewhere, is copied. It throws
   * if they are not what the opcode takes.
   */
  createInstr(opcodeName: string, operands: readonly Operand[]): Instr {
    const opcode = this.target.tables.opcode(opcodeName);
    requireOperands(operands);
    const mismatch = findMismatch(opcode, operands);
    if (mismatch) throw new Error(mismatch);
    const isMissing = (implicit: Operand) =>
      !operands.some(
        (given) => given.kind === 'register' && given.isImplicit && isSameOperand(given, implicit),
      );
    const implicit = [
      ...opcode.implicitDefs.map((reg) => defOf(reg, RegisterFlag.implicit)),
      ...opcode.implicitUses.map((reg) => useOf(reg, RegisterFlag.implicit)),
    ];
    return new Instr(opcode, [...operands, ...implicit.filter(isMissing)]);
  }

  /** An error that points at an instruction or block, or at the function if that has no source. */
  error(message: string, at?: Instr | Block): LocatedError {
    return this.origin.error(message, at);
  }

  /** The body as MIR text. */
  toString(): string {
    return this.origin.print(this);
  }

  /** @internal */
  requireOwn(block: Block): void {
    if (!(block instanceof Block)) throw new Error(`expected a block, but got '${block}'`);
    if (block.fn !== this) throw new Error(`${block} belongs to '${block.fn.name}'`);
    if (block.isErased) throw new Error(`${block} has been erased`);
  }

  /** @internal What an operand of another function names would be in that function's lists. */
  requireOwnOperands(operands: readonly Operand[]): void {
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind === 'block') this.requireOwn(operand.value);
      else if (operand.kind === 'register') this.requireOwnRegister(operand.reg);
    }
  }

  /** @internal */
  requireOwnRegister(reg: Register): void {
    if (reg.isVirtual && this.virtualRegisters[reg.id] !== reg)
      throw new Error(`${reg} belongs to another function`);
  }

  /** @internal */
  part<Name extends keyof Parts>(name: Name): Parts[Name] {
    return this.edits[name] ?? this.origin.get(name);
  }

  /** @internal */
  setParts(parts: Partial<Parts>): void {
    this.edits = { ...this.edits, ...parts };
    this.markEdited();
  }

  /** @internal */
  blocksNumbered(numbers: readonly number[]): Block[] {
    return numbers.map((number) => {
      const block = this.byNumber[number];
      if (block) return block;
      throw this.error(
        `a jump table or a save point names '%bb.${number}', which is not a block of this function`,
      );
    });
  }

  /** @internal */
  declareBlock(number: number): Block {
    this.byNumber[number] = new Block(this, (this as Writable<MachineFunction>).blockIdBound++, number);
    return this.byNumber[number];
  }

  /** @internal */
  placeBlock(block: Block, previous: Block | undefined): void {
    this.join(block, previous?.next);
    this.join(previous, block);
  }

  /** @internal */
  declareRegister(name: number | string): VirtualRegister {
    const reg = new VirtualRegister(this.virtualRegisters.length, name);
    (this.virtualRegisters as VirtualRegister[]).push(reg);
    return reg;
  }

  /** @internal */
  markEdited(): void {
    (this as Writable<MachineFunction>).version++;
  }

  /** @internal */
  markControlFlowEdited(): void {
    this.controlFlowVersion++;
    this.markEdited();
  }

  /** @internal Reading builds the function by the same edits that passes use. */
  markUnchanged(): void {
    (this as Writable<MachineFunction>).version = 0;
  }

  private join(before: Writable<Block> | undefined, after: Writable<Block> | undefined): void {
    if (before) before.next = after as Block | undefined;
    else (this as Writable<MachineFunction>).entry = after as Block;
    if (after) after.previous = before as Block | undefined;
    else (this as Writable<MachineFunction>).lastBlock = before as Block;
    this.layout = undefined;
    this.markControlFlowEdited();
  }
}
