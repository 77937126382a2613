// When unwind tables or sections depend on the order of a function's blocks.

import type { MachineFunction } from '../machine/function';
import { prologueBlocks } from './frame-code';

/** Why a function's blocks must keep their order and their bounds, if they must. */
export function whyBlocksAreFixed(fn: MachineFunction): string | undefined {
  return (
    whyNoBlockIsAdded(fn) ?? (prologueBlocks(fn).length > 1 ? 'its prologue has several blocks' : undefined)
  );
}

/** Why no block may be put among a function's others, if there is a reason. */
export function whyNoBlockIsAdded(fn: MachineFunction): string | undefined {
  for (const block of fn.blocks) {
    if (block.isFuncletEntry) return 'its exception handlers are funclets';
    if (block.attributes.section || block.attributes.profileId) return 'its blocks are assigned to sections';
    // llc adds these last of all, to carry the frame's description across its own layout.
    let { first } = block;
    while (first?.isDebug) first = first.next;
    const [directive] = block !== fn.entry && first?.flags.length === 0 ? first.operands : [];
    if (directive?.kind === 'cfi' && directive.value !== 'remember_state')
      return 'its unwind directives are fitted to the layout';
  }
  return undefined;
}
