import type { Block } from '../machine/block';
import type { Instr } from '../machine/instr';
import { Trait } from '../machine/target/opcode';
import { recomputeLiveIns } from './liveness';
import { renameIncoming } from './phis';

/** Whether the point lies between the two instructions that bracket a call and its arguments. */
export function isInCallSequence(block: Block, position: Instr | undefined): boolean {
  for (let instr = position ? position.previous : block.last; instr; instr = instr.previous) {
    const { name } = instr.opcode;
    if (name.includes('ADJCALLSTACK')) return name.includes('DOWN');
  }
  return Boolean(block.attributes.callFrameSize);
}

/**
 * Moves the instructions from `position` on, and the block's edges, to a new block that it falls into. Returns
 * that. Edges to landing pads and `asm goto` targets stay with the half that has the instruction that takes them.
 */
export function splitBlock(block: Block, position: Instr | undefined): Block {
  const { fn } = block;
  if (position && position.block !== block) throw new Error(`'${position}' is not in ${block}`);
  const { instrs } = block;
  const moved = position ? instrs.splice(instrs.indexOf(position)) : [];
  const refuse = (reason: string) => new Error(`${block} cannot be split ${reason}`);
  if (position?.isPhi || position?.bundleHead) throw refuse(`at '${position}'`);
  if (instrs.some((instr) => instr.isTerminator)) throw refuse('after a terminator');
  if (isInCallSequence(block, position)) throw refuse('in the middle of a call sequence');
  const isLabel = (instr: Instr) => instr.opcode.name === 'EH_LABEL';
  if (block.isLandingPad && !instrs.some(isLabel) && moved.some(isLabel))
    throw refuse("before its landing pad's label");
  if (block.successors.some(({ isLandingPad }) => isLandingPad) && moved.filter(isLabel).length % 2 === 1)
    throw refuse('between the labels around a call');
  const lastCall = [...instrs, ...moved].findLast((instr) => instr.has(Trait.call));
  const staysAbove = (successor: Block) =>
    successor.isLandingPad
      ? lastCall !== undefined && !moved.includes(lastCall)
      : successor.isInlineAsmTarget && instrs.some((instr) => jumpsTo(instr, successor));
  const above = block.successors.filter(staysAbove);
  if (above.some((target) => target.isInlineAsmTarget)) throw refuse('after an asm goto');

  const rest = fn.createBlock(block);
  for (const instr of moved) rest.append(instr);
  const edges = block.successors.map((successor, index) => ({
    successor,
    chance: block.probabilityAt(index),
  }));
  let share = 0;
  for (const { successor, chance } of edges) {
    if (above.includes(successor)) continue;
    rest.addSuccessor(successor, chance);
    block.removeSuccessor(successor);
    renameIncoming(successor, block, rest);
    share += chance;
  }
  block.addSuccessor(rest, above.length > 0 ? share : 1);
  if (fn.tracksLiveness) recomputeLiveIns([rest]);
  const { savePoints, restorePoints } = fn.frame;
  if (restorePoints[0] === block) fn.frame.setPoints(savePoints[0], rest);
  return rest;
}

function jumpsTo({ operands }: Instr, target: Block): boolean {
  return operands.some((operand) => operand.kind === 'block' && operand.value === target);
}
