import {
  aliasing,
  type Block,
  type Instr,
  LiveUnits,
  type MachineFunction,
  type Operand,
  type PhysicalRegister,
} from 'mirpipe';
import { isStackObject, Trait } from 'mirpipe/codegen';

/**
 * Tells which code must run between the prologue and the epilogue. `mayHaveEscaped` says that the
 * address of a stack object may have been taken by then, so that any pointer could be into the frame.
 */
export class FrameUses {
  private readonly calleeSaved: readonly PhysicalRegister[];
  private readonly savedUnits: LiveUnits;
  private readonly stackPointer: PhysicalRegister | undefined;

  constructor(private readonly fn: MachineFunction) {
    this.calleeSaved = fn.target.registers.calleeSaved(fn);
    this.savedUnits = new LiveUnits(fn).addCalleeSaved();
    this.stackPointer = fn.target.frames.stackPointer(fn.target);
  }

  isInBlock(block: Block, mayHaveEscaped: boolean): boolean {
    // Control gets to these from the middle of another block, where no prologue or epilogue can be.
    if (block.isSideEntry) return true;
    for (let instr = block.first; instr; instr = instr.next) if (this.isNamedBy(instr)) return true;
    // Asked last, because the answer takes reading the IR.
    return mayHaveEscaped && block.instrs.some((instr) => this.mayReachByPointer(instr));
  }

  /** If so, an epilogue in this block would come too soon. */
  isInTerminators({ terminators }: Block): boolean {
    return terminators.some((instr) => this.isNamedBy(instr) || this.mayReachByPointer(instr));
  }

  private isNamedBy(instr: Instr): boolean {
    // A call needs an aligned stack and a saved return address, whether or not its operands say so.
    if (instr.isCall && !instr.isReturn) return true;
    return (
      !instr.isDebug &&
      (instr.operands.some((operand) => this.belongsToFrame(operand, instr)) ||
        instr.bundled.some((member) => this.isNamedBy(member)))
    );
  }

  private belongsToFrame(operand: Operand, instr: Instr): boolean {
    if (operand.kind === 'register-mask') return this.calleeSaved.some((reg) => operand.value.clobbers(reg));
    if (operand.kind !== 'register') return isStackObject(operand);
    const { reg } = operand;
    if (reg.isVirtual || !(operand.isDef || operand.readsRegister)) return false;
    // A tail call names the stack pointer but comes after the epilogue.
    return this.savedUnits.overlaps(reg) || (!instr.isCall && this.stackPointer?.overlaps(reg) === true);
  }

  private mayReachByPointer(instr: Instr): boolean {
    if (!instr.has(Trait.load | Trait.store)) return false;
    if (instr.has(Trait.call | Trait.sideEffects) || instr.memoryOperands.length === 0) return true;
    return !instr.memoryOperands.every((access) => this.fn.get(aliasing).isOutsideFrame(access));
  }
}
