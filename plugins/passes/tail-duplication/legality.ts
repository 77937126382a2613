import { type Block, exitOf } from 'mirpipe';
import { endsInBarrier, goesStraightOn } from 'mirpipe/codegen';

/**
 * Whether the block's end would mean the same anywhere in the layout, and copying it would not just
 * unroll a loop. A block that leads to the next one is left to block placement, as in llc.
 */
export function isTail(block: Block): boolean {
  const { successors, next } = block;
  if (block.predecessors.length === 0 || successors.includes(block)) return false;
  return !next || !successors.includes(next) || (endsInBarrier(block) && !exitOf(block));
}

export function isSimple(block: Block): boolean {
  let instr = block.first;
  while (instr && (instr.isDebug || instr.opcode.name === 'PSEUDO_PROBE')) instr = instr.next;
  return instr?.isBranch === true && goesStraightOn(block);
}

/** Whether the predecessor's branch to a simple block can go to that block's successor instead. */
export function canBypass(predecessor: Block, { successors: [destination] }: Block): boolean {
  if (!exitOf(predecessor)) return false;
  // A PHI could not tell two edges from one block apart.
  return !predecessor.successors.some(
    (other) => other.isSideEntry || (other === destination && other.first?.isPhi),
  );
}
