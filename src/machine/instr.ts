import { NONE } from '../support/collections';
import type { Block } from './block';
import type { Code } from './code';
import type { MachineFunction } from './function';
import { globalRegisters } from './global-registers';
import type { DeferredAccesses, MemoryOperand } from './memory-operand';
import { type Operand, RegisterFlag, type RegisterOperand, type Writable } from './operand';
import { printInstr } from './print/instr';
import type { Register } from './register';
import { requireOperands } from './signature';
import { type Opcode, Trait } from './target/opcode';
import type { PhysicalRegister } from './target/registers';
import type { Copy } from './target/rules/instrs';

/** What follows an instruction's operands, other than its debug location and memory operands. */
export type Annotation =
  | 'pre-instr-symbol'
  | 'post-instr-symbol'
  | 'heap-alloc-marker'
  | 'pcsections'
  | 'mmra'
  | 'cfi-type'
  | 'deactivation-symbol'
  | 'debug-instr-number';

export interface InstrDetails {
  /** Such as `frame-setup` and `nsw`. */
  flags: readonly string[];
  memoryOperands: readonly MemoryOperand[];
  /** A metadata reference or an inline `!DILocation`. */
  debugLocation: string | undefined;
  annotations: ReadonlyMap<Annotation, string> | undefined;
}

/** The bits of inline assembly's second operand. */
const INLINE_ASM_TRAITS = [
  [1, Trait.sideEffects],
  [8, Trait.load],
  [16, Trait.store],
  [32, Trait.convergent],
];

/** A machine instruction. The head of a bundle answers for its members. */
export class Instr implements Readonly<InstrDetails> {
  /** Undefined until the instruction is inserted, and again once it is erased. */
  readonly block: Block = undefined as never;
  readonly previous: Instr | undefined = undefined;
  readonly next: Instr | undefined = undefined;
  readonly flags: readonly string[] = NONE;
  readonly debugLocation: string | undefined = undefined;
  readonly annotations: ReadonlyMap<Annotation, string> | undefined = undefined;
  /** The other members of the bundle that this instruction heads. They are in no block's list. */
  readonly bundled: readonly Instr[] = NONE;
  readonly bundleHead: Instr | undefined = undefined;
  /** Where the instruction's line starts in the source; -1 for one that a pass made. */
  readonly sourceStart: number = -1;
  /** @internal Where its text ends, or -1 if the text no longer describes it. */
  sourceEnd = -1;
  /** @internal Comment and blank lines above it. They stay behind when it moves. */
  linesAbove = '';
  /** @internal The comment that ends its line. */
  comment = '';
  /** @internal Comment lines at the end of its bundle. */
  linesBeforeBrace = '';
  /** @internal The header's entries about this call, by field. */
  callRecords: ReadonlyMap<string, object> | undefined = undefined;
  /** @internal What a clone was made from. */
  original: Instr | undefined = undefined;
  /** @internal */
  accesses: readonly MemoryOperand[] | DeferredAccesses = NONE;
  private traits: number;

  /** @internal It keeps the array. Passes use `fn.createInstr`. */
  constructor(
    readonly opcode: Opcode,
    readonly operands: readonly Operand[],
  ) {
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind === 'register') (operands as Operand[])[index] = this.adopt(operand, index);
    }
    this.traits = opcode.traits;
    if (this.traits & Trait.inlineAsm) this.updateTraits();
  }

  get fn(): MachineFunction {
    if (this.block === undefined) throw new Error(`'${this}' is in no block`);
    return this.block.fn;
  }

  get memoryOperands(): readonly MemoryOperand[] {
    if ('read' in this.accesses) this.accesses = this.accesses.read();
    return this.accesses;
  }

  get isAttached(): boolean {
    return this.block !== undefined;
  }

  /** Whether it comes from the source, with no edit since. */
  get isAsRead(): boolean {
    return (this.bundleHead ?? this).sourceEnd >= 0;
  }

  /** Whether the instruction, or a member of its bundle, has any of these `Trait` bits. */
  has(traits: number): boolean {
    return (this.traits & traits) !== 0;
  }

  get mayLoad(): boolean {
    return (this.traits & Trait.load) !== 0;
  }

  get mayStore(): boolean {
    return (this.traits & Trait.store) !== 0;
  }

  get hasSideEffects(): boolean {
    return (this.traits & Trait.sideEffects) !== 0;
  }

  get isCall(): boolean {
    return (this.traits & Trait.call) !== 0;
  }

  get isReturn(): boolean {
    return (this.traits & Trait.return) !== 0;
  }

  get isBranch(): boolean {
    return (this.traits & Trait.branch) !== 0;
  }

  get isTerminator(): boolean {
    return (this.traits & Trait.terminator) !== 0;
  }

  get isPhi(): boolean {
    return (this.traits & Trait.phi) !== 0;
  }

  get isDebug(): boolean {
    return (this.traits & Trait.debug) !== 0;
  }

  get isConvergent(): boolean {
    return this.has(Trait.convergent) && !this.flags.includes('noconvergent');
  }

  /** Whether a symbol marks its start or its end, for something else to refer to. */
  get isLabelled(): boolean {
    const { annotations } = this;
    return (
      annotations !== undefined &&
      (annotations.has('pre-instr-symbol') || annotations.has('post-instr-symbol'))
    );
  }

  get mayRaiseFloatException(): boolean {
    return this.has(Trait.floatException) && !this.flags.includes('nofpexcept');
  }

  /** Whether this is the target-independent `COPY`. See `asCopy` for the target's own moves. */
  get isCopy(): boolean {
    return (this.traits & Trait.copy) !== 0;
  }

  /** Whether it may access memory in a way that must keep its order: volatile, atomic or unknown. */
  get hasOrderedAccess(): boolean {
    if (!this.has(Trait.load | Trait.store | Trait.call | Trait.sideEffects)) return false;
    const { accesses } = this;
    if ('read' in accesses) return accesses.isOrdered;
    return accesses.length === 0 || accesses.some((access) => access.isOrdered);
  }

  get registerOperands(): RegisterOperand[] {
    return this.registerOperandsWith(RegisterFlag.none, RegisterFlag.none);
  }

  /** The operands that write a register, implicit ones included. */
  get defs(): RegisterOperand[] {
    return this.registerOperandsWith(RegisterFlag.def, RegisterFlag.def);
  }

  get uses(): RegisterOperand[] {
    return this.registerOperandsWith(RegisterFlag.def, RegisterFlag.none);
  }

  /**
   * The registers of global variables that it may read, though no operand says so. The code that a call,
   * a return or volatile inline assembly runs can see them all.
   */
  get globalUses(): readonly PhysicalRegister[] {
    return (this.isReturn || this.runsOtherCode) && this.isAttached ? this.fn.get(globalRegisters) : NONE;
  }

  /**
   * The registers that it may write or leave as they were, though no operand or mask says so: those of global
   * variables, or what llc's final form of a branch needs.
   */
  get hiddenDefs(): readonly PhysicalRegister[] {
    if (this.runsOtherCode) return this.globalUses;
    return this.isBranch ? this.fn.target.instrs.scratchRegisters(this) : NONE;
  }

  private get runsOtherCode(): boolean {
    return this.isCall || (this.has(Trait.inlineAsm) && this.hasSideEffects);
  }

  /** The operand at `index`, which the opcode says is a register. */
  registerAt(index: number): RegisterOperand {
    const operand = this.operands[index];
    if (operand?.kind !== 'register') throw new Error(`operand ${index} of '${this}' is not a register`);
    return operand;
  }

  /** The value at `index`, if that operand is an immediate that a number can hold. */
  immediateAt(index: number): number | undefined {
    const operand = this.operands[index];
    return operand?.kind === 'immediate' && typeof operand.value === 'number' ? operand.value : undefined;
  }

  /** The two ends of a `COPY`, or of one of the target's register moves. */
  asCopy(): Copy | undefined {
    if (!this.isCopy) return this.fn.target.instrs.asMove(this);
    return { destination: this.registerAt(0), source: this.registerAt(1) };
  }

  /** Whether a use names `reg` or a register that overlaps it, or one of `globalUses` does. */
  reads(reg: Register): boolean {
    if (this.globalUses.some((global) => overlap(global, reg))) return true;
    return this.operands.some(
      (operand) => operand.kind === 'register' && operand.isUse && overlap(operand.reg, reg),
    );
  }

  /** Whether a definition, a register mask or one of `hiddenDefs` may change any part of `reg`. */
  writes(reg: Register): boolean {
    if (this.hiddenDefs.some((def) => overlap(def, reg))) return true;
    return this.operands.some((operand) =>
      operand.kind === 'register'
        ? operand.isDef && overlap(operand.reg, reg)
        : operand.kind === 'register-mask' && !reg.isVirtual && operand.value.clobbers(reg),
    );
  }

  update(details: Partial<InstrDetails>): void {
    let isChanged = false;
    for (const key of Object.keys(details) as (keyof InstrDetails)[]) {
      if (this[key] === details[key]) continue;
      isChanged = true;
      if (key === 'memoryOperands') this.accesses = details[key] ?? this.accesses;
      else (this as Record<typeof key, unknown>)[key] = details[key];
    }
    if (isChanged) this.markEdited();
  }

  /** Like `Array.prototype.splice`. A register operand that is in use, here or elsewhere, is copied. */
  spliceOperands(start: number, removeCount: number, ...added: Operand[]): void {
    requireOperands(added);
    this.block?.fn.requireOwnOperands(added);
    const operands = this.operands as Operand[];
    const ties = operands
      .filter(isTiedExplicitly)
      .map((use) => ({ use, index: use.index, def: operands[use.explicitTie], defIndex: use.explicitTie }));
    const { length } = operands;
    const first = start < 0 ? Math.max(length + start, 0) : Math.min(start, length);
    const removed = operands.splice(first, removeCount);
    if (this.isAttached) unlinkAll(removed);
    for (const operand of removed) if (operand.kind === 'register') operand.instr = undefined as never;
    const adopted = added.map((operand, at) =>
      operand.kind === 'register' ? this.adopt(operand, first + at) : operand,
    );
    operands.splice(first, 0, ...adopted);
    if (this.isAttached) linkAll(adopted);
    // A tie follows its operands, or passes to one that takes the place of either.
    const follow = (operand: Operand, index: number) =>
      operands.includes(operand) ? operand : operands.length === length ? operands[index] : undefined;
    for (const tie of ties) {
      const [use, def] = [follow(tie.use, tie.index), follow(tie.def, tie.defIndex)];
      if (use?.kind === 'register' && use.isUse)
        use.explicitTie = def?.kind === 'register' && def.isDef ? def.index : -1;
    }
    this.updateTraits();
    this.markEdited();
  }

  setOperand(index: number, operand: Operand): void {
    if (!(Number.isInteger(index) && index >= 0 && index <= this.operands.length))
      throw new Error(`'${this}' has no operand ${index}`);
    const old = this.operands[index];
    if (!old || old.kind === 'register' || operand?.kind === 'register') {
      this.spliceOperands(index, 1, operand);
      return;
    }
    // No use list or tie changes, so a PHI's thousands of other operands need no look.
    requireOperands([operand]);
    this.block?.fn.requireOwnOperands([operand]);
    (this.operands as Operand[])[index] = operand;
    this.updateTraits();
    this.markEdited();
  }

  /** Changes what the instruction does. The caller makes its operands fit. */
  setOpcode(opcode: Opcode): void {
    if (opcode?.traits === undefined)
      throw new Error(`expected an opcode from tables.opcode(), but got '${opcode}'`);
    // Uses in debug instructions are in lists of their own.
    const changesLists = this.isAttached && this.isDebug !== Boolean(opcode.traits & Trait.debug);
    if (changesLists) unlinkAll(this.operands);
    (this as Writable<Instr>).opcode = opcode;
    this.updateTraits();
    if (changesLists) linkAll(this.operands);
    this.markEdited();
  }

  /** A copy in no block. It has no debug number, since references to that mean the original. */
  clone(): Instr {
    const copy = new Instr(
      this.opcode,
      this.operands.map((operand) => (operand.kind === 'register' ? operand.clone() : operand)),
    );
    const annotations = this.annotations && new Map(this.annotations);
    annotations?.delete('debug-instr-number');
    const details = copy as Writable<Instr>;
    details.flags = this.flags;
    details.debugLocation = this.debugLocation;
    details.annotations = annotations;
    copy.accesses = this.accesses;
    copy.callRecords = this.callRecords;
    copy.original = this;
    if (this.bundled.length > 0) copy.bundle(this.bundled.map((member) => member.clone()));
    return copy;
  }

  /**
   * Puts other instructions in its place, and returns them. They get its debug location, and its debug number,
   * memory operands and flags where those still hold. It throws if they would lose or overwrite a live value.
   */
  replaceWith(code: Code): Instr[] {
    if (typeof code?.replace !== 'function' || typeof code === 'string')
      throw new Error(`expected mir\`...\`, but got '${code}'`);
    return code.replace(this);
  }

  /** Does nothing to an instruction that is in no block. */
  erase(): void {
    if (this.bundleHead) throw new Error(`'${this}' is inside a bundle, which is erased only as a whole`);
    if (!this.isAttached) return;
    this.block.detach(this);
    this.enter(undefined);
  }

  toString(): string {
    return printInstr(this);
  }

  /** @internal Makes this instruction, which is in no block yet, the head of a bundle. */
  bundle(members: readonly Instr[]): void {
    (this as Writable<Instr>).bundled = members;
    for (const member of members) (member as Writable<Instr>).bundleHead = this;
    this.updateTraits();
  }

  /** @internal Changes the owning block. Operands are in use lists only while there is one. */
  enter(block: Block | undefined): void {
    if (block === undefined) unlinkAll(this.operands);
    else if (this.block === undefined) linkAll(this.operands);
    (this as Writable<Instr>).block = block as Block;
    for (let index = 0; index < this.bundled.length; index++) this.bundled[index].enter(block);
  }

  /** @internal */
  markEdited(): void {
    (this.bundleHead ?? this).sourceEnd = -1;
    this.block?.markInstrsEdited();
  }

  /** An operand is a link in its register's use list, so it can stand in only one place. */
  private adopt(operand: RegisterOperand, index: number): RegisterOperand {
    let own = operand;
    if (operand.instr !== undefined) {
      own = operand.clone();
      if (operand.index !== index) own.explicitTie = -1;
    }
    own.instr = this;
    return own;
  }

  private registerOperandsWith(mask: number, flags: number): RegisterOperand[] {
    const { operands } = this;
    const chosen = [];
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind === 'register' && (operand.flags & mask) === flags) chosen.push(operand);
    }
    return chosen;
  }

  private updateTraits(): void {
    let traits = this.opcode.traits;
    if (traits & Trait.inlineAsm) {
      const extra = this.immediateAt(1) ?? -1;
      for (const [bit, trait] of INLINE_ASM_TRAITS) if (extra & bit) traits |= trait;
    }
    const ownTraits = Trait.debug | Trait.phi | Trait.position | Trait.meta | Trait.cheap | Trait.copy;
    for (let index = 0; index < this.bundled.length; index++)
      traits |= this.bundled[index].traits & ~ownTraits;
    this.traits = traits;
    this.bundleHead?.updateTraits();
  }
}

/** @internal */
export function overlap(first: Register, second: Register): boolean {
  return first.isVirtual || second.isVirtual ? first === second : first.overlaps(second);
}

function isTiedExplicitly(operand: Operand): operand is RegisterOperand {
  return operand.kind === 'register' && operand.explicitTie >= 0;
}

function linkAll(operands: readonly Operand[]): void {
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    if (operand.kind === 'register' && operand.reg.isVirtual) operand.reg.link(operand);
  }
}

function unlinkAll(operands: readonly Operand[]): void {
  for (const operand of operands)
    if (operand.kind === 'register' && operand.reg.isVirtual) operand.reg.unlink(operand);
}
