import type { Block } from './block';
import type { Instr } from './instr';
import type { Register } from './register';
import type { RegisterMask, SubRegisterIndex } from './target/registers';

export enum RegisterFlag {
  none = 0,
  def = 1 << 0,
  implicit = 1 << 1,
  /** A definition that nothing reads. */
  dead = 1 << 2,
  /** The last use of a value. */
  kill = 1 << 3,
  /** On a use, the value does not matter; on a sub-register definition, the other parts do not. */
  undef = 1 << 4,
  /** Reads a value defined in the same bundle. */
  internal = 1 << 5,
  /** Written before the instruction has read its uses. */
  earlyClobber = 1 << 6,
  renamable = 1 << 7,
  debugUse = 1 << 8,
  /** @internal The source spelt out the register's class or type here. */
  declaration = 1 << 9,
}

export class RegisterOperand {
  readonly kind = 'register';
  /** Set when the operand is given to an instruction. */
  instr: Instr = undefined as never;
  /** The next operand in the virtual register's list of definitions, uses or debug uses. */
  nextInChain: RegisterOperand | undefined = undefined;
  /** @internal Set exactly while the operand is in such a list. */
  previousInChain: RegisterOperand | undefined = undefined;
  /** @internal A tie that the opcode does not imply, as the index of the definition; otherwise -1. */
  explicitTie = -1;

  constructor(
    readonly reg: Register,
    readonly flags: number = RegisterFlag.none,
    readonly subReg: SubRegisterIndex | undefined = undefined,
  ) {}

  get isDef(): boolean {
    return (this.flags & RegisterFlag.def) !== 0;
  }

  get isUse(): boolean {
    return (this.flags & RegisterFlag.def) === 0;
  }

  get isImplicit(): boolean {
    return (this.flags & RegisterFlag.implicit) !== 0;
  }

  get isEarlyClobber(): boolean {
    return (this.flags & RegisterFlag.earlyClobber) !== 0;
  }

  get isInternal(): boolean {
    return (this.flags & RegisterFlag.internal) !== 0;
  }

  get isDead(): boolean {
    return (this.flags & RegisterFlag.dead) !== 0;
  }

  set isDead(value: boolean) {
    this.setFlag(RegisterFlag.dead, value);
  }

  get isKill(): boolean {
    return (this.flags & RegisterFlag.kill) !== 0;
  }

  set isKill(value: boolean) {
    this.setFlag(RegisterFlag.kill, value);
    if (value && this.reg.isVirtual) this.reg.mayBeKilled = true;
  }

  get isUndef(): boolean {
    return (this.flags & RegisterFlag.undef) !== 0;
  }

  set isUndef(value: boolean) {
    this.setFlag(RegisterFlag.undef, value);
  }

  get isRenamable(): boolean {
    return (this.flags & RegisterFlag.renamable) !== 0;
  }

  set isRenamable(value: boolean) {
    this.setFlag(RegisterFlag.renamable, value);
  }

  /** @internal */
  get isDeclaration(): boolean {
    return (this.flags & RegisterFlag.declaration) !== 0;
  }

  /** Whether the register's earlier value matters. A definition of one part keeps, so reads, the rest. */
  get readsRegister(): boolean {
    if (this.flags & (RegisterFlag.undef | RegisterFlag.internal)) return false;
    return this.isUse || this.subReg !== undefined;
  }

  get index(): number {
    return this.instr.operands.indexOf(this);
  }

  /** The operand that must get the same register: a use's definition, or the reverse. */
  get tiedOperand(): RegisterOperand | undefined {
    const { operands, opcode } = this.instr;
    const tieOf = (use: Operand, index: number) =>
      use.kind === 'register' && use.isUse
        ? Math.max(use.explicitTie, opcode.operands[index]?.tiedTo ?? -1)
        : -1;
    const own = this.index;
    const other = this.isUse
      ? operands[tieOf(this, own)]
      : operands.find((use, index) => tieOf(use, index) === own);
    return other?.kind === 'register' ? other : undefined;
  }

  setRegister(reg: Register, subReg?: SubRegisterIndex): void {
    if (reg === this.reg && subReg === this.subReg) return;
    if (reg?.isVirtual === undefined) throw new Error(`expected a register, but got '${reg}'`);
    const isLinked = this.instr?.isAttached;
    if (isLinked) this.instr.fn.requireOwnRegister(reg);
    if (isLinked && this.reg.isVirtual) this.reg.unlink(this);
    const self = this as Writable<RegisterOperand>;
    self.reg = reg;
    self.subReg = subReg;
    if (isLinked && reg.isVirtual) reg.link(this);
    this.instr?.markEdited();
  }

  toString(): string {
    return this.subReg ? `${this.reg}.${this.subReg.name}` : `${this.reg}`;
  }

  /** A copy that belongs to no instruction. */
  clone(): RegisterOperand {
    const copy = new RegisterOperand(this.reg, this.flags, this.subReg);
    copy.explicitTie = this.explicitTie;
    return copy;
  }

  private setFlag(flag: RegisterFlag, value: boolean): void {
    const flags = value ? this.flags | flag : this.flags & ~flag;
    if (flags === this.flags) return;
    (this as Writable<RegisterOperand>).flags = flags;
    this.instr?.markEdited();
  }
}

/** @internal Lifts `readonly`, for the methods that keep the model consistent. */
export type Writable<Type> = { -readonly [Key in keyof Type]: Type[Key] };

/** The type of `value` for each kind of operand. A string is the operand as MIR spells it. */
export interface OperandValues {
  /** A `bigint` only beyond the range that a number holds exactly. */
  immediate: number | bigint;
  block: Block;
  'register-mask': RegisterMask;
  'sub-register': SubRegisterIndex;
  'stack-object': number;
  'fixed-stack-object': number;
  'constant-pool': number;
  'jump-table': number;
  global: string;
  'external-symbol': string;
  'mc-symbol': string;
  'block-address': string;
  'target-index': string;
  'typed-integer': string;
  float: string;
  metadata: string;
  'debug-instr-ref': string;
  cfi: string;
  intrinsic: string;
  predicate: string;
  'shuffle-mask': string;
  'lane-mask': string;
  'live-out': string;
  /** A target's own spelling of an immediate. */
  mnemonic: string;
}

/** Any operand but a register. These never change, so instructions share them. */
export interface ValueOperand<Kind extends keyof OperandValues> {
  readonly kind: Kind;
  readonly value: OperandValues[Kind];
  /** Added to an address. */
  readonly offset: number | bigint;
  /** What stands inside `target-flags(...)`. */
  readonly targetFlags: string | undefined;
  /** The IR name that follows a block's or stack object's number. */
  readonly irName: string | undefined;
  readonly comment: string | undefined;
}

export type AnyValueOperand = { [Kind in keyof OperandValues]: ValueOperand<Kind> }[keyof OperandValues];
export type Operand = RegisterOperand | AnyValueOperand;

export function valueOperand<Kind extends keyof OperandValues>(
  kind: Kind,
  value: OperandValues[Kind],
  offset: number | bigint = 0,
  irName?: string,
  targetFlags?: string,
  comment?: string,
): ValueOperand<Kind> {
  return { kind, value, offset, targetFlags, irName, comment };
}

/** @internal Not by spreading, which would give V8 a second shape of operand to tell apart everywhere. */
export function annotated(operand: AnyValueOperand, targetFlags?: string, comment?: string): AnyValueOperand {
  const { kind, value, offset, irName } = operand;
  return valueOperand(kind, value, offset, irName, targetFlags, comment) as AnyValueOperand;
}

export function immediate(value: number | bigint): ValueOperand<'immediate'> {
  return valueOperand(
    'immediate',
    typeof value === 'bigint' && Number.isSafeInteger(Number(value)) ? Number(value) : value,
  );
}

export function blockOperand(block: Block): ValueOperand<'block'> {
  return valueOperand('block', block);
}

export function useOf(
  reg: Register,
  flags: number = RegisterFlag.none,
  subReg?: SubRegisterIndex,
): RegisterOperand {
  return new RegisterOperand(reg, flags, subReg);
}

export function defOf(
  reg: Register,
  flags: number = RegisterFlag.none,
  subReg?: SubRegisterIndex,
): RegisterOperand {
  return new RegisterOperand(reg, flags | RegisterFlag.def, subReg);
}

/** Whether two operands mean the same; liveness flags and comments do not count. */
export function isSameOperand(first: Operand, second: Operand): boolean {
  if (first.kind === 'register' || second.kind === 'register') {
    if (first.kind !== 'register' || second.kind !== 'register') return false;
    return first.reg === second.reg && first.subReg === second.subReg && first.isDef === second.isDef;
  }
  return (
    first.kind === second.kind &&
    first.value === second.value &&
    first.offset === second.offset &&
    first.targetFlags === second.targetFlags
  );
}

export function isStackObject(
  operand: Operand,
): operand is Extract<Operand, { kind: 'stack-object' | 'fixed-stack-object' }> {
  return operand.kind === 'stack-object' || operand.kind === 'fixed-stack-object';
}
