// Where the prologue and the epilogues are, once the frame is laid out.

import type { Block } from '../machine/block';
import type { MachineFunction } from '../machine/function';
import type { Instr } from '../machine/instr';
import { Trait } from '../machine/target/opcode';
import { depthFirst } from './order';

/** The blocks that hold a part of the prologue. A pass goes by these and not by CFI, which `-g` may add. */
export function prologueBlocks(fn: MachineFunction): Block[] {
  return fn.blocks.filter((block) => hasFlag(block, 'frame-setup'));
}

/** The blocks that are entered after the prologue has run, and before any epilogue has. */
export function blocksWithFrame(fn: MachineFunction): Set<Block> {
  const framed = new Set<Block>();
  for (const block of fn.get(depthFirst).preorder) {
    if ((framed.has(block) || hasFlag(block, 'frame-setup')) && !hasFlag(block, 'frame-destroy'))
      for (const successor of block.successors) framed.add(successor);
  }
  return framed;
}

function hasFlag(block: Block, flag: string): boolean {
  for (let instr = block.first; instr; instr = instr.next)
    if (instr.flags.length > 0 && instr.flags.includes(flag)) return true;
  return false;
}

const isFrameFlag = (flag: string) => flag.startsWith('frame-');

/** Whether the instruction builds the frame, takes it down, moves the stack pointer or describes any of that. */
export function shapesFrame(instr: Instr): boolean {
  if (instr.has(Trait.position) || (instr.flags.length > 0 && instr.flags.some(isFrameFlag))) return true;
  const { target } = instr.fn;
  const stackPointer = target.frames.stackPointer(target);
  return !instr.has(Trait.call | Trait.return) && stackPointer !== undefined && instr.writes(stackPointer);
}
