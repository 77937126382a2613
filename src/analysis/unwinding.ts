// What unwind tables ask of passes that move or share code once the frame is laid out.

import { unquote } from '../ir/syntax';
import type { Block } from '../machine/block';
import type { MachineFunction } from '../machine/function';
import type { Instr } from '../machine/instr';
import { Trait } from '../machine/target/opcode';
import { depthFirst } from './order';

/** The blocks that hold a part of the prologue. A pass goes by these and not by CFI, which `-g` may add. */
export function prologueBlocks(fn: MachineFunction): Block[] {
  return fn.blocks.filter((block) => block.instrs.some(({ flags }) => flags.includes('frame-setup')));
}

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
    if (block.attributes.some((attribute) => /^(bbsections|bb_id)\b/.test(attribute)))
      return 'its blocks are assigned to sections';
    // llc adds these last of all, to carry the frame's description across its own layout.
    let { first } = block;
    while (first?.isDebug) first = first.next;
    const [directive] = block !== fn.entry && first?.flags.length === 0 ? first.operands : [];
    if (directive?.kind === 'cfi' && directive.value !== 'remember_state')
      return 'its unwind directives are fitted to the layout';
  }
  return undefined;
}

/** The blocks that are entered after the prologue has run, and before any epilogue has. */
export function blocksWithFrame(fn: MachineFunction): Set<Block> {
  const framed = new Set<Block>();
  for (const block of fn.get(depthFirst).preorder) {
    const has = (flag: string) => block.instrs.some(({ flags }) => flags.includes(flag));
    if ((framed.has(block) || has('frame-setup')) && !has('frame-destroy'))
      for (const successor of block.successors) framed.add(successor);
  }
  return framed;
}

/** Whether the instruction builds the frame, takes it down, moves the stack pointer or describes any of that. */
export function shapesFrame(instr: Instr): boolean {
  if (instr.has(Trait.position) || instr.flags.some((flag) => flag.startsWith('frame-'))) return true;
  const { target } = instr.fn;
  const stackPointer = target.frames.stackPointer(target);
  return !instr.has(Trait.call | Trait.return) && stackPointer !== undefined && instr.writes(stackPointer);
}

/** The successors that control reaches without an exception. */
export function normalSuccessors({ successors }: Block): Block[] {
  return successors.filter((successor) => !successor.isLandingPad);
}

/** What a landing pad is for, as its IR spells it: `cleanup`, say. Undefined if the file does not tell. */
export function clausesOf({ fn, irBlock }: Block): string | undefined {
  const lines = (irBlock === undefined ? undefined : fn.ir?.body.blocks.get(unquote(irBlock))) ?? [];
  const start = lines.findIndex((line) => line.includes('= landingpad ')) + 1;
  const end = lines.findIndex((line, index) => index >= start && !/^(cleanup|catch|filter)\b/.test(line));
  return start === 0 || end <= start ? undefined : lines.slice(start, end).join(' ').replace(/, !.*/, '');
}
