import type { Block, MachineFunction } from 'mirpipe';
import { clausesOf } from 'mirpipe/codegen';
import type { ShareCodeContext } from './definition';
import { normalExitOf } from './flow';

/** Makes one landing pad of those that catch the same and only go on to the same block, as merged tails leave them. */
export function mergePads(fn: MachineFunction, context: ShareCodeContext): void {
  const kept = new Map<string, Block>();
  const pads = fn.blocks.filter((block) => block.isLandingPad && isBare(block));
  // One that needs no jump is the one to keep.
  for (const pad of pads.sort((first, second) => first.terminators.length - second.terminators.length)) {
    const clauses = clausesOf(pad);
    if (clauses === undefined) continue;
    const key = `${pad.successors[0].id} ${clauses}`;
    const to = kept.get(key) ?? pad;
    kept.set(key, to);
    if (to === pad) continue;
    const isApproved = context.decide('merge-pad', true, { from: pad, to }, () => ({
      applied: 'PadMerged',
      refused: 'PadKept',
      message: 'both landing pads do the same',
      from: pad,
      to,
    }));
    if (!isApproved) continue;
    for (const caller of [...pad.predecessors]) caller.replaceSuccessor(pad, to);
    fn.eraseBlock(pad);
    context.count('NumPads');
  }
}

/** Whether it has only its label, and a way on. */
function isBare(pad: Block): boolean {
  const code = pad.instrs.filter((instr) => !instr.isDebug && !instr.isBranch);
  const isLabel = code.length === 1 && code[0].opcode.name === 'EH_LABEL';
  return isLabel && pad.successors.length === 1 && normalExitOf(pad) !== undefined && !pad.isAddressTaken;
}
