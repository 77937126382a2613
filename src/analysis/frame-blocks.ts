import { defineAnalysis } from '../mir/analysis';
import type { Block } from '../mir/block';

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
