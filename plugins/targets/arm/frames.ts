import type { FrameRules, MachineFunction } from 'mirpipe';
import { instructionSetOf } from './subtarget';

const isThumb1 = (fn: MachineFunction) => instructionSetOf(fn.target.subtarget) === 'thumb1';

export function signsReturnAddress({ ir }: MachineFunction): boolean {
  return (ir?.attributes.get('sign-return-address') ?? 'none') !== 'none';
}

/** Whether the prologue does more than build a frame, or Windows' unwind tables tie it to the function's start. */
function hasFixedPrologue(fn: MachineFunction): boolean {
  const { ir } = fn;
  const { subtarget } = fn.target;
  const isSecureEntry = subtarget.has('v8.1m.main') && ir?.has('cmse_nonsecure_entry');
  // Signing the return address overwrites r12.
  return subtarget.isWindows || signsReturnAddress(fn) || Boolean(isSecureEntry || ir?.has('split-stack'));
}

export const frames: Partial<FrameRules> = {
  stackPointer: ({ tables }) => tables.register('sp'),
  keepsUnwindRow: true,
  prefersShrinkWrapping: (fn) => !isThumb1(fn) && !hasFixedPrologue(fn),
  // Thumb1's arithmetic sets the flags, and its `pop` can restore the return address only by returning.
  canHoldPrologue: (block) =>
    !hasFixedPrologue(block.fn) &&
    !(isThumb1(block.fn) && block.hasLiveIn(block.fn.target.tables.register('cpsr'))),
  canHoldEpilogue: ({ fn, successors }) => !isThumb1(fn) || successors.length === 0,
};
