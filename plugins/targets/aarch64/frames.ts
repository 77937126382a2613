import {
  type Block,
  defOf,
  type FrameRules,
  immediate,
  LiveUnits,
  physicalRegisters,
  realignsStack,
  useOf,
} from 'mirpipe';
import { STACK_ALIGNMENT } from './registers';

/** The general registers that a prologue at the block's start could overwrite. */
function freeRegisters(block: Block): string[] {
  const { fn } = block;
  const { tables } = fn.target;
  const taken = new LiveUnits(fn).addLiveIns(block).addCalleeSaved();
  const allocatable = fn.get(physicalRegisters).allocatable(tables.regClass('gpr64'));
  return allocatable.filter((reg) => !taken.overlaps(reg)).map(({ name }) => name);
}

function canHoldPrologue(block: Block): boolean {
  const { fn } = block;
  const { subtarget, tables } = fn.target;
  // Windows' unwind tables describe only a prologue at the function's start.
  if (subtarget.isWindows) return false;
  const probesStack = fn.ir?.has('probe-stack') || fn.ir?.module.flag('probe-stack') !== undefined;
  if (probesStack && block.hasLiveIn(tables.register('nzcv'))) return false;

  const hasAsyncContext = fn.ir?.parameters.some((parameter) => /\bswiftasync\b/.test(parameter));
  // With SME, the prologue may call a routine for the vector length, by way of x16 and x17.
  const mayCall = subtarget.has('sme');
  if (!hasAsyncContext && !mayCall && !probesStack && !realignsStack(fn, STACK_ALIGNMENT)) return true;
  const free = freeRegisters(block);
  if (hasAsyncContext && !(free.includes('x16') && free.includes('x17'))) return false;
  return free.some((name) => !mayCall || !/^x1[678]$/.test(name));
}

function holdsEpilogueDirective({ instrs }: Block): boolean {
  return instrs.some(({ flags, operands }) => operands[0]?.kind === 'cfi' && flags.includes('frame-destroy'));
}

export const frames: Partial<FrameRules> = {
  stackPointer: ({ tables }) => tables.register('sp'),
  prefersShrinkWrapping: (fn) => !fn.target.subtarget.isWindows,
  canHoldPrologue,
  canHoldEpilogue: () => true,
  // llc takes an epilogue's first directive to end the frame, though tail merging may have moved the rest away.
  leaksUnwindRow: (block) => holdsEpilogueDirective(block) && block.successors.some(holdsEpilogueDirective),
  generalRegisters: ({ tables }) => ({
    regClass: tables.regClass('gpr64'),
    createMove: (fn, to, from) =>
      fn.createInstr('ORRXrs', [defOf(to), useOf(tables.register('xzr')), useOf(from), immediate(0)]),
  }),
};
