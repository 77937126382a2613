import {
  type Block,
  defOf,
  type Instr,
  immediate,
  type Operand,
  type PhysicalRegister,
  pooledConstant,
  useOf,
  valueOperand,
} from 'mirpipe';
import { RegisterFlag } from 'mirpipe/codegen';
import { unconditional } from '../conditions';

/** The most that one instruction adds to the stack pointer. */
const STEP = 508;
/** Beyond this, a constant in a register is shorter than steps. */
export const MOST_IN_STEPS = 3 * STEP;
/** The largest offsets of a load or store from the stack pointer, and from a low register. */
export const STACK_REACH = 1020;
export const LOW_REACH = 124;

export const killed = (reg: PhysicalRegister) => useOf(reg, RegisterFlag.kill);

/** Writes Thumb1 instructions, in order, at one place. */
export class Emitter {
  private readonly sp: PhysicalRegister;

  constructor(
    private readonly block: Block,
    private readonly before: Instr | undefined,
    private readonly flags: readonly string[] = [],
    private readonly debugLocation: string | undefined = undefined,
  ) {
    this.sp = block.fn.target.tables.register('sp');
  }

  /** The predicate goes between the two lists of operands. */
  emit(opcode: string, operands: readonly Operand[], rest: readonly Operand[] = []): void {
    this.insert(opcode, [...operands, ...unconditional(this.block.fn), ...rest]);
  }

  cfi(directive: string): void {
    this.insert('CFI_INSTRUCTION', [valueOperand('cfi', directive)]);
  }

  move(to: PhysicalRegister, from: Operand): void {
    this.emit('tMOVr', [defOf(to), from]);
  }

  push(registers: readonly Operand[]): void {
    this.emit('tPUSH', [], registers);
  }

  pop(registers: readonly PhysicalRegister[]): void {
    this.emit(
      'tPOP',
      [],
      registers.map((reg) => defOf(reg)),
    );
  }

  loadConstant(to: PhysicalRegister, value: number): void {
    this.emit('tLDRpci', [defOf(to), pooledConstant(this.block.fn, `i32 ${value}`, 4)]);
  }

  /** An operation that also sets the flags. */
  compute(opcode: string, to: PhysicalRegister, left: Operand, right: Operand): void {
    const flags = defOf(this.block.fn.target.tables.register('cpsr'), RegisterFlag.dead);
    this.emit(opcode, [defOf(to), flags, left, right]);
  }

  /** Keeps the flags. */
  moveStackPointer(bytes: number, scratch?: PhysicalRegister): void {
    const { sp } = this;
    if (scratch && Math.abs(bytes) > MOST_IN_STEPS) {
      this.loadConstant(scratch, bytes);
      this.emit('tADDhirr', [defOf(sp), useOf(sp), killed(scratch)]);
      return;
    }
    for (let left = Math.abs(bytes); left > 0; left -= STEP)
      this.emit(bytes < 0 ? 'tSUBspi' : 'tADDspi', [
        defOf(sp),
        useOf(sp),
        immediate(Math.min(left, STEP) / 4),
      ]);
  }

  /** Keeps the flags. */
  stackAddress(to: PhysicalRegister, offset: number): void {
    if (offset >= 0 && offset <= STACK_REACH && offset % 4 === 0) {
      this.emit('tADDrSPi', [defOf(to), useOf(this.sp), immediate(offset / 4)]);
      return;
    }
    this.loadConstant(to, offset);
    this.emit('tADDhirr', [defOf(to), killed(to), useOf(this.sp)]);
  }

  /** Sets a low register to the stack pointer or another low register, plus an offset. May change the flags. */
  address(to: PhysicalRegister, base: PhysicalRegister, offset: number): void {
    const distance = Math.abs(offset);
    const verb = offset < 0 ? 'tSUB' : 'tADD';
    const isFromStack = base === this.sp;
    const first = isFromStack ? Math.min(distance - (distance % 4), STACK_REACH) : Math.min(distance, 7);
    const isFar = distance - first > 255;
    if (isFromStack && (isFar || offset < 0)) this.stackAddress(to, offset);
    else if (isFar) {
      this.loadConstant(to, distance);
      this.compute(`${verb}rr`, to, useOf(base), killed(to));
    } else {
      if (isFromStack) this.stackAddress(to, first);
      else this.compute(`${verb}i3`, to, useOf(base), immediate(first));
      if (distance > first) this.compute(`${verb}i8`, to, killed(to), immediate(distance - first));
    }
  }

  private insert(opcode: string, operands: readonly Operand[]): void {
    const instr = this.block.fn.createInstr(opcode, operands);
    instr.update({ flags: this.flags, debugLocation: this.debugLocation });
    this.block.insert(instr, this.before);
  }
}
