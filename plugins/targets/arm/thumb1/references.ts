import {
  type Instr,
  immediate,
  type PhysicalRegister,
  physicalRegisters,
  type Scavenge,
  type StackPlace,
  useOf,
} from 'mirpipe';
import { Emitter, killed, LOW_REACH, MOST_IN_STEPS, STACK_REACH } from './emitter';
import { ARGUMENTS, type Frame, framePointerDepth, named, STACK_ALIGNMENT } from './shape';

export const REFERRING_OPCODES = new Set(['tADDframe', 'tLDRspi', 'tSTRspi']);

const before = (instr: Instr) => new Emitter(instr.block, instr, [], instr.debugLocation);

/** Turns stack objects into addresses. */
export class References {
  private readonly sp: PhysicalRegister;

  constructor(private readonly frame: Frame) {
    this.sp = frame.fn.target.tables.register('sp');
  }

  locate({ offset, isFixed }: StackPlace): { base: PhysicalRegister; offset: number } {
    const { frame } = this;
    const { tables } = frame.fn.target;
    const fromBottom = offset + frame.size;
    if (
      isFixed &&
      frame.hasFramePointer &&
      (frame.realigns || frame.hasBasePointer || fromBottom > STACK_REACH)
    )
      return { base: tables.register('r7'), offset: offset + framePointerDepth(frame) };
    return { base: frame.hasBasePointer ? tables.register('r6') : this.sp, offset: fromBottom };
  }

  rewrite(instr: Instr, index: number, place: StackPlace, scavenge: Scavenge): void {
    const { base, offset: start } = this.locate(place);
    const value = instr.registerAt(0).reg as PhysicalRegister;
    const displacement = instr.immediateAt(index + 1) ?? 0;
    if (instr.opcode.name === 'tADDframe') {
      before(instr).address(value, base, start + displacement);
      instr.erase();
      return;
    }
    const offset = start + 4 * displacement;
    if (offset % 4 !== 0)
      throw instr.fn.error('this accesses a word in an object that is not aligned for it', instr);
    if (offset >= 0 && offset <= (base === this.sp ? STACK_REACH : LOW_REACH)) {
      if (base !== this.sp) setForm(instr, 'i');
      instr.spliceOperands(1, 2, useOf(base), immediate(offset / 4));
      return;
    }
    const scratch = instr.mayLoad ? value : scavenge(this.scratchRegisters());
    if (scratch) this.reachFar(instr, base, offset, scratch);
    else this.borrowFor(instr, base, offset, scavenge);
  }

  moveStackPointer(instr: Instr, bytes: number, scavenge: Scavenge): void {
    const rounded = Math.sign(bytes) * Math.ceil(Math.abs(bytes) / STACK_ALIGNMENT) * STACK_ALIGNMENT;
    const scratch = Math.abs(rounded) > MOST_IN_STEPS ? scavenge(this.scratchRegisters()) : undefined;
    before(instr).moveStackPointer(rounded, scratch);
  }

  private scratchRegisters(): PhysicalRegister[] {
    const { fn, freeRegisters } = this.frame;
    return [...named(fn, ARGUMENTS), ...freeRegisters].filter(
      (reg) => !fn.get(physicalRegisters).isReserved(reg),
    );
  }

  /** The flags may be live, so nothing here sets them. */
  private reachFar(instr: Instr, base: PhysicalRegister, offset: number, scratch: PhysicalRegister): void {
    const code = before(instr);
    if (base === this.sp) {
      const rest = offset > STACK_REACH && offset <= STACK_REACH + LOW_REACH ? LOW_REACH : 0;
      code.stackAddress(scratch, offset - rest);
      setForm(instr, 'i');
      instr.spliceOperands(1, 2, killed(scratch), immediate(rest / 4));
    } else {
      code.loadConstant(scratch, offset);
      setForm(instr, 'r');
      instr.spliceOperands(1, 2, killed(scratch), useOf(base));
    }
  }

  /** With every low register live, one waits in r12, or failing that on the stack, while a store uses it. */
  private borrowFor(store: Instr, base: PhysicalRegister, offset: number, scavenge: Scavenge): void {
    const [r0, r1, r12] = named(store.fn, ['r0', 'r1', 'r12']);
    const borrowed = store.reads(r0) ? r1 : r0;
    const after = new Emitter(store.block, store.next, [], store.debugLocation);
    if (scavenge([r12])) {
      before(store).move(r12, killed(borrowed));
      this.reachFar(store, base, offset, borrowed);
      after.move(borrowed, killed(r12));
    } else {
      before(store).push([killed(borrowed)]);
      this.reachFar(store, base, base === this.sp ? offset + 4 : offset, borrowed);
      after.pop([borrowed]);
    }
  }
}

/** Makes a load or store take a low register and an immediate, or two low registers. */
function setForm(instr: Instr, form: 'i' | 'r'): void {
  instr.setOpcode(instr.fn.target.tables.opcode(`${instr.mayLoad ? 'tLDR' : 'tSTR'}${form}`));
}
