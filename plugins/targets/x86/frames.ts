import {
  type Block,
  type BlockEnd,
  conventionOf,
  defOf,
  type FrameRules,
  type MachineFunction,
  realignsStack,
  useOf,
} from 'mirpipe';
import { hasFramePointer, stackAlignment } from './registers';
import { isWin64 } from './subtarget';

const flagsOf = (fn: MachineFunction) => fn.target.tables.register('eflags');

/** Its prologue and epilogue set and clear a bit of the frame pointer, which changes the flags. */
function hasAsyncContext({ ir }: MachineFunction): boolean {
  return ir?.parameters.some((parameter) => /\bswiftasync\b/.test(parameter)) ?? false;
}

/** Windows' 64-bit unwind tables describe only a prologue at the function's start. */
const hasFixedPrologue = isWin64;

function prefersShrinkWrapping(fn: MachineFunction): boolean {
  // Darwin's compact unwind tables cannot describe a frameless function with a late prologue.
  const isCompact = fn.target.subtarget.isDarwin && !fn.ir?.has('nounwind') && !hasFramePointer(fn);
  return !isCompact && !hasFixedPrologue(fn);
}

function canHoldPrologue(block: Block): boolean {
  const { fn } = block;
  // Split stacks and Erlang's convention, `cc11`, check the stack's size in front of the entry block.
  if (hasFixedPrologue(fn) || fn.ir?.has('split-stack') || conventionOf(fn) === 'cc11') return false;
  if (!block.hasLiveIn(flagsOf(fn))) return true;
  const probesStack = fn.ir?.has('probe-stack') || fn.target.subtarget.isWindows;
  return !probesStack && !realignsStack(fn, stackAlignment(fn)) && !hasAsyncContext(fn);
}

function canHoldEpilogue({ fn, terminators, successors }: BlockEnd): boolean {
  if (!hasAsyncContext(fn)) return true;
  const flags = flagsOf(fn);
  return (
    !terminators.some((instr) => instr.reads(flags)) && !successors.some((block) => block.hasLiveIn(flags))
  );
}

export const frames: Partial<FrameRules> = {
  stackPointer: ({ tables }) => tables.register(tables.mode.name === 'x86-64' ? 'rsp' : 'esp'),
  isInterruptHandler: (fn) => conventionOf(fn) === 'x86_intrcc',
  prefersShrinkWrapping,
  canHoldPrologue,
  canHoldEpilogue,
  // Except on Darwin and Windows, llc works out each block's unwind state from the directives that lead to it.
  allowsSeveralPrologues: (fn) => !fn.target.subtarget.isDarwin && !fn.target.subtarget.isWindows,
  generalRegisters: ({ tables }) =>
    tables.mode.name === 'x86-64'
      ? {
          regClass: tables.regClass('gr64'),
          createMove: (fn, to, from) => fn.createInstr('MOV64rr', [defOf(to), useOf(from)]),
        }
      : undefined,
};
