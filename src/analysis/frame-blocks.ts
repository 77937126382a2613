import { defineAnalysis } from '../machine/analysis';
import type { MachineFunction } from '../machine/function';
import { conventionOf } from '../machine/target/conventions';
import type { FrameBlocks } from '../machine/target/rules/frame-lowering';
import { whyHardeningForbids } from './hardening';

/** The header's save and restore points if it has any; otherwise the entry and each funclet, and each return. */
export const frameBlocks = defineAnalysis<FrameBlocks>({
  name: 'frame-blocks',
  dependsOn: 'instructions',
  compute({ frame, blocks, entry }) {
    const saves = frame.savePoints;
    if (saves.length === 0) {
      return {
        saves: blocks.filter((block) => block === entry || block.isFuncletEntry),
        restores: blocks.filter((block) => block.isReturn),
      };
    }
    // Control never gets to the end of a block that neither goes on nor returns.
    const restores = frame.restorePoints.filter((block) => block.successors.length > 0 || block.isReturn);
    return { saves, restores };
  },
});

/**
 * Whether it may leave the stack pointer elsewhere than it found it, for the sake of tail calls. Every
 * way out then counts on an adjustment that the prologue or the epilogue makes.
 */
function resizesArguments(fn: MachineFunction): boolean {
  if (conventionOf(fn).endsWith('tailcc')) return true;
  // With `-tailcallopt` other conventions do so too, which shows only in a tail call's last explicit operand.
  return fn.blocks.some(({ lastReal }) => {
    if (!lastReal?.opcode.name.startsWith('TCRETURN')) return false;
    const adjustment = lastReal.operands.findLast(({ kind }) => kind === 'immediate');
    return adjustment?.kind === 'immediate' && Number(adjustment.value) !== 0;
  });
}

/** Why the prologue should stay where it is, as a remark would say it. `isForced` overrules mere preferences. */
export function findWrapRefusal(
  fn: MachineFunction,
  isForced = false,
): { name: string; message: string } | undefined {
  const { frames } = fn.target;
  if (frames.isInterruptHandler(fn))
    return { name: 'InterruptHandler', message: 'every path through a handler needs its prologue' };
  if (resizesArguments(fn))
    return {
      name: 'GuaranteedTailCalls',
      message: 'every way out needs the frame code to resize the arguments',
    };
  if (!isForced && (!frames.prefersShrinkWrapping(fn) || whyHardeningForbids(fn, 'shrink-wrap')))
    return { name: 'Disabled', message: 'the target or a sanitizer wants the prologue in the entry block' };
  return undefined;
}
