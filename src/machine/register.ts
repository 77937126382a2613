import type { Instr } from './instr';
import { RegisterFlag, type RegisterOperand } from './operand';
import type { PhysicalRegister, RegisterClass } from './target/registers';

export type Register = PhysicalRegister | VirtualRegister;

/** A virtual register, which knows every operand in the function that names it. */
export class VirtualRegister {
  readonly isVirtual = true;
  /** Absent on generic registers. Change it with `constrain`. */
  regClass: RegisterClass | undefined = undefined;
  /** GlobalISel's register bank; `_` for none yet. */
  bank: string | undefined = undefined;
  /** GlobalISel's type, such as `s32`. */
  type: string | undefined = undefined;
  /** The heads of three lists linked by `nextInChain`: for hot loops, in place of the arrays below. */
  firstDef: RegisterOperand | undefined = undefined;
  firstUse: RegisterOperand | undefined = undefined;
  firstDebugUse: RegisterOperand | undefined = undefined;
  /** @internal The header may give a class that is no longer right. */
  isReclassified = false;
  /** @internal An operand that spelt out the class or type is gone, so another must. */
  hasLostDeclaration = false;
  /** @internal False if no use has a kill flag, so that clearing them again and again costs nothing. */
  mayBeKilled = false;

  /** @internal */
  constructor(
    /** Dense, for side tables; see `fn.virtualRegisters`. */
    readonly id: number,
    /** What follows the `%`. */
    readonly name: number | string,
  ) {}

  get defs(): RegisterOperand[] {
    return toArray(this.firstDef);
  }

  /** Uses in debug instructions are kept apart, so that they cannot change a decision. */
  get uses(): RegisterOperand[] {
    return toArray(this.firstUse);
  }

  get debugUses(): RegisterOperand[] {
    return toArray(this.firstDebugUse);
  }

  /** Definitions, uses and debug uses. */
  get operands(): RegisterOperand[] {
    return [...this.defs, ...this.uses, ...this.debugUses];
  }

  /** The instruction that defines the register, if exactly one operand does. */
  get definition(): Instr | undefined {
    return this.firstDef?.nextInChain ? undefined : this.firstDef?.instr;
  }

  get hasOneUse(): boolean {
    return this.firstUse !== undefined && this.firstUse.nextInChain === undefined;
  }

  /** Narrows the class to what `required` allows too. Returns false, changing nothing, if no class does. */
  constrain(required: RegisterClass): boolean {
    const narrowed = this.regClass?.intersect(required);
    if (!narrowed) return false;
    if (narrowed !== this.regClass) {
      this.regClass = narrowed;
      this.isReclassified = true;
      for (const operand of this.operands)
        if (operand.isDeclaration || operand.isDef) operand.instr.markEdited();
    }
    return true;
  }

  /** Makes every operand that names this register name `other`. */
  replaceWith(other: VirtualRegister): void {
    for (const operand of this.operands) operand.setRegister(other, operand.subReg);
  }

  /** Call when the register's live range grows: a use marked as the last may no longer be. */
  clearKillFlags(): void {
    if (this.mayBeKilled) for (let use = this.firstUse; use; use = use.nextInChain) use.isKill = false;
    this.mayBeKilled = false;
  }

  toString(): string {
    return `%${this.name}`;
  }

  /** @internal */
  link(operand: RegisterOperand): void {
    const first = this.chainOf(operand);
    // The head's `previousInChain` is the tail, so that appending takes constant time.
    const last = first?.previousInChain;
    operand.nextInChain = undefined;
    if (operand.flags & RegisterFlag.kill) this.mayBeKilled = true;
    if (first && last) {
      last.nextInChain = operand;
      operand.previousInChain = last;
      first.previousInChain = operand;
    } else {
      operand.previousInChain = operand;
      this.setChainOf(operand, operand);
    }
  }

  /** @internal */
  unlink(operand: RegisterOperand): void {
    const first = this.chainOf(operand) as RegisterOperand;
    const { previousInChain: previous, nextInChain: next } = operand;
    if (operand === first) this.setChainOf(operand, next);
    else (previous as RegisterOperand).nextInChain = next;
    (next ?? first).previousInChain = previous;
    operand.previousInChain = undefined;
    if (operand.isDeclaration) this.hasLostDeclaration = true;
  }

  private chainOf(operand: RegisterOperand): RegisterOperand | undefined {
    if (operand.flags & RegisterFlag.def) return this.firstDef;
    return operand.instr.isDebug ? this.firstDebugUse : this.firstUse;
  }

  private setChainOf(operand: RegisterOperand, first: RegisterOperand | undefined): void {
    if (operand.flags & RegisterFlag.def) this.firstDef = first;
    else if (operand.instr.isDebug) this.firstDebugUse = first;
    else this.firstUse = first;
  }
}

function toArray(first: RegisterOperand | undefined): RegisterOperand[] {
  const operands = [];
  for (let operand = first; operand; operand = operand.nextInChain) operands.push(operand);
  return operands;
}
