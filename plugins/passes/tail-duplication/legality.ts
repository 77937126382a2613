import { type Block, Trait } from 'mirpipe';

/**
 * Whether the block's end would mean the same anywhere in the layout, and copying it would not just
 * unroll a loop. A block that leads to the next one is left to block placement, as in llc.
 */
export function isTail(block: Block): boolean {
  const { successors, next, fn } = block;
  if (block.predecessors.length === 0 || successors.includes(block)) return false;
  if (!next || !successors.includes(next)) return true;
  const last = block.lastReal;
  return (
    last?.has(Trait.barrier) === true &&
    !fn.target.instrs.isPredicated(last) &&
    !fn.target.branches.analyze(block)
  );
}

export function isSimple(block: Block): boolean {
  let instr = block.first;
  while (instr && (instr.isDebug || instr.opcode.name === 'PSEUDO_PROBE')) instr = instr.next;
  return (
    block.successors.length === 1 &&
    instr?.isBranch === true &&
    block.fn.target.branches.analyze(block)?.kind === 'jump'
  );
}

/** Whether the predecessor goes nowhere else, by a jump that can be dropped or by falling through. */
export function canTakeCopy(predecessor: Block): boolean {
  if (predecessor.successors.length > 1) return false;
  const exit = predecessor.fn.target.branches.analyze(predecessor);
  return (
    exit !== undefined && exit.kind !== 'conditional' && predecessor.terminators.every((end) => end.isBranch)
  );
}

/** Whether the predecessor's branch to a simple block can go to that block's successor instead. */
export function canBypass(predecessor: Block, { successors: [destination] }: Block): boolean {
  if (!predecessor.fn.target.branches.analyze(predecessor)) return false;
  // A PHI could not tell two edges from one block apart.
  return !predecessor.successors.some(
    (other) => other.isSideEntry || (other === destination && other.first?.isPhi),
  );
}
