import { defineAnalysis } from '../mir/analysis';
import type { Block } from '../mir/block';
import type { MachineFunction } from '../mir/function';

/** The blocks that frame lowering adds code to. */
export interface FrameBlocks {
  /** Each starts with a prologue. */
  readonly saves: readonly Block[];
  /** Each has an epilogue before its terminators. */
  readonly restores: readonly Block[];
}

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

/** They read the stack wherever the program stops. */
const SANITIZERS = ['address', 'thread', 'memory', 'type', 'hwaddress'].map((kind) => `sanitize_${kind}`);

/** Why the prologue should stay where it is, as a remark would say it. `isForced` overrules mere preferences. */
export function findWrapRefusal(
  fn: MachineFunction,
  isForced = false,
): { name: string; message: string } | undefined {
  const { frames } = fn.target;
  if (frames.isInterruptHandler(fn))
    return { name: 'InterruptHandler', message: 'every path through a handler needs its prologue' };
  if (!isForced && (!frames.prefersShrinkWrapping(fn) || SANITIZERS.some((name) => fn.ir?.has(name))))
    return { name: 'Disabled', message: 'the target or a sanitizer wants the prologue in the entry block' };
  return undefined;
}
