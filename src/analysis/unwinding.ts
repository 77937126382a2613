// What unwind tables ask of passes that move or share code once the frame is laid out.

import type { Block } from '../mir/block';
import type { MachineFunction } from '../mir/function';

/** The blocks that hold a part of the prologue. A pass goes by these and not by CFI, which `-g` may add. */
export function prologueBlocks(fn: MachineFunction): Block[] {
  return fn.blocks.filter((block) => block.instrs.some(({ flags }) => flags.includes('frame-setup')));
}

/** Why a function's blocks must keep their order and their bounds, if they must. */
export function whyBlocksAreFixed(fn: MachineFunction): string | undefined {
  for (const block of fn.blocks) {
    if (block.isLandingPad || block.isFuncletEntry) return 'its exception tables name ranges of code';
    if (block.attributes.some((attribute) => /^(bbsections|bb_id)\b/.test(attribute)))
      return 'its blocks are assigned to sections';
    // llc adds these last of all, to carry the frame's description across its own layout.
    const { first } = block;
    if (block !== fn.entry && first?.opcode.name === 'CFI_INSTRUCTION' && first.flags.length === 0)
      return 'its unwind directives are fitted to the layout';
  }
  return prologueBlocks(fn).length > 1 ? 'its prologue has several blocks' : undefined;
}
