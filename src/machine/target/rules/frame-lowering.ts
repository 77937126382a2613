import type { Block } from '../../block';
import type { MachineFunction } from '../../function';
import type { Instr } from '../../instr';
import type { PhysicalRegister } from '../registers';
import type { Target } from '../target';

/** The blocks that frame lowering adds code to. */
export interface FrameBlocks {
  /** Each starts with a prologue. */
  readonly saves: readonly Block[];
  /** Each has an epilogue before its terminators. */
  readonly restores: readonly Block[];
}

/** How a target builds a frame. Offsets count from the stack pointer on entry, and the stack grows down. */
export interface FrameLoweringRules {
  supports(target: Target): boolean;
  /** Why this function's frame cannot be built, given the instructions that name stack objects. */
  obstacle(fn: MachineFunction, references: readonly Instr[]): string | undefined;
  /** For the pseudo-instructions around a call, how far each moves the stack pointer: down is negative. */
  callFrameChange(instr: Instr): number | undefined;
  /** Whether the frame can be built and torn down in the blocks that shrink-wrapping chose. */
  canUse(fn: MachineFunction, blocks: FrameBlocks): boolean;
  plan(fn: MachineFunction, needs: FrameNeeds): FramePlan;
}

export interface FrameNeeds {
  readonly blocks: FrameBlocks;
  /** The callee-saved registers that must be saved. The target may add others. */
  readonly clobbered: readonly PhysicalRegister[];
  /** About how many bytes the stack objects take. */
  readonly objectsSize: number;
  /** The most bytes of arguments that one call passes on the stack. */
  readonly callFrameSize: number;
  /** Asks whether to push registers that need no saving, in place of moving the stack pointer. */
  pushesExtra(verdict: boolean, extra: ExtraPush): boolean;
}

export interface ExtraPush {
  /** Whether the registers round the saved ones up to the stack's alignment, or make room for all the locals. */
  readonly purpose: 'alignment' | 'locals';
  readonly registers: readonly PhysicalRegister[];
}

export interface SavedRegister {
  readonly reg: PhysicalRegister;
  readonly offset: number;
  readonly size: number;
}

/** What is settled before the stack objects are placed. */
export interface FramePlan {
  readonly saves: readonly SavedRegister[];
  /** The bytes at the top of the frame that hold saved registers and arguments. */
  readonly savedSize: number;
  /** The bytes at the bottom that hold outgoing arguments; undefined if each call makes its own room. */
  readonly outgoingSize: number | undefined;
  /** What the frame's size must be a multiple of, apart from what its objects ask. */
  readonly alignment: number;
  /** Whether code may already reach one object with a `local-offset` from the address of another. */
  readonly mayShareBases: boolean;
  build(frameSize: number): FrameBuilder;
}

/** Where a stack object lies. A fixed object belongs to the caller's side of any realignment. */
export interface StackPlace {
  readonly offset: number;
  readonly isFixed: boolean;
}

/** The first of `candidates` that may be overwritten just before the instruction at hand, and kept until after it. */
export type Scavenge = (candidates: readonly PhysicalRegister[]) => PhysicalRegister | undefined;

/** Writes a frame's code. The body is rewritten first, and the prologues and epilogues are added last. */
export interface FrameBuilder {
  locate(place: StackPlace): { readonly base: PhysicalRegister; readonly offset: number };
  /** Replaces the stack object that is operand `index`. It may add code on both sides, and erase `instr`. */
  rewrite(instr: Instr, index: number, place: StackPlace, scavenge: Scavenge): void;
  moveStackPointer(before: Instr, bytes: number, scavenge: Scavenge): void;
  addPrologue(block: Block): void;
  addEpilogue(block: Block): void;
  /** Records what llc's later passes need. Returns the saved registers that no epilogue gives back. */
  finish(): readonly PhysicalRegister[];
}

export const noFrameLowering: FrameLoweringRules = {
  supports: () => false,
  obstacle: () => 'the target has no frame lowering',
  callFrameChange: () => undefined,
  canUse: () => false,
  plan(fn) {
    throw fn.error(`target '${fn.target.name}' has no frame lowering`);
  },
};
