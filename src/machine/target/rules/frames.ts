import type { Block } from '../../block';
import type { MachineFunction } from '../../function';
import type { Instr } from '../../instr';
import type { PhysicalRegister, RegisterClass } from '../registers';
import type { Target } from '../target';

/** The end of a block, which may be one that a pass has yet to make. */
export type BlockEnd = Pick<Block, 'fn' | 'terminators' | 'successors'>;

export interface GeneralRegisters {
  readonly regClass: RegisterClass;
  /** A real instruction, since `COPY` may have been lowered already. It must change nothing else. */
  createMove(fn: MachineFunction, to: PhysicalRegister, from: PhysicalRegister): Instr;
}

/** Where a function's prologue and epilogue may go. */
export interface FrameRules {
  /** Undefined on a target that has no frame rules. */
  stackPointer(target: Target): PhysicalRegister | undefined;
  /** Whether some callee-saved registers are saved before `prologepilog`, so that the header says too soon that it has run. */
  readonly savesRegistersEarly: boolean;
  /** Whether the hardware calls the function. Its prologue then has work to do on every path. */
  isInterruptHandler(fn: MachineFunction): boolean;
  /** Whether llc shrink-wraps the function unless it is told otherwise. */
  prefersShrinkWrapping(fn: MachineFunction): boolean;
  /** Whether the prologue can run at the start of a block other than the entry. */
  canHoldPrologue(block: Block): boolean;
  /** Whether the epilogue can run just before these terminators. */
  canHoldEpilogue(end: BlockEnd): boolean;
  /** Whether llc still writes true unwind tables if the function has a prologue on each of several paths. */
  allowsSeveralPrologues(fn: MachineFunction): boolean;
  /**
   * Whether llc lets the unwind row of this block, which has a frame, run on into a next block that has none.
   * Absent if it never does. `cfi-reset` then takes the frame address on entry to be the stack pointer.
   */
  leaksUnwindRow?(block: Block): boolean;
  /** Whether llc never takes back the prologue's unwind row, so that it covers every block that is laid out later. */
  readonly keepsUnwindRow: boolean;
  /** The registers that `fast-path` may exchange for one another. Undefined if it is not for this target. */
  generalRegisters(target: Target): GeneralRegisters | undefined;
}

export const cautiousFrameRules: FrameRules = {
  stackPointer: () => undefined,
  savesRegistersEarly: false,
  isInterruptHandler: (fn) => fn.ir?.has('interrupt') ?? false,
  prefersShrinkWrapping: () => false,
  canHoldPrologue: () => false,
  canHoldEpilogue: () => false,
  allowsSeveralPrologues: () => false,
  keepsUnwindRow: false,
  generalRegisters: () => undefined,
};
