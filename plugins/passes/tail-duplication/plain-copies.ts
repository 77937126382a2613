import { isDeadBlock } from 'mirpipe/codegen';
import type { Copier } from './duplicator';
import { inheritEdges } from './edges';

/** With registers allocated, a copy is the same instructions. The last one takes the originals. */
export const copyPlainly: Copier = (tail, predecessors) => {
  inheritEdges(tail, predecessors);
  const heir = isDeadBlock(tail) ? predecessors.at(-1) : undefined;
  for (const predecessor of predecessors) {
    tail.fn.target.branches.remove(predecessor);
    for (const instr of tail.instrs) predecessor.append(predecessor === heir ? instr : instr.clone());
  }
  if (heir) tail.fn.eraseBlock(tail);
};
