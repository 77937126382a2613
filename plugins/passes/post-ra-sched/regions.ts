import { type Block, Effect, hasEffect, type Instr } from 'mirpipe';
import { Trait } from 'mirpipe/codegen';

/** A run of instructions that may change places, and nothing else may come between. */
export interface Region {
  readonly block: Block;
  /** At least two, and no debug instruction. */
  readonly instrs: readonly Instr[];
  /** The instruction that follows, unless the block ends there. */
  readonly end: Instr | undefined;
}

/** Whether its operands do not tell all that it does to registers. */
export function isOpaque(instr: Instr): boolean {
  return hasEffect(instr, Effect.call | Effect.opaque);
}

function isBoundary(instr: Instr): boolean {
  if (instr.has(Trait.terminator | Trait.branch | Trait.return | Trait.position) || isOpaque(instr))
    return true;
  return instr.isLabelled || instr.fn.target.scheduling.isBoundary(instr);
}

/** Longer runs than `limit` are cut, since the work on one region grows with its square. */
export function regionsOf(block: Block, limit: number): Region[] {
  const regions: Region[] = [];
  let instrs: Instr[] = [];
  const close = (end: Instr | undefined) => {
    if (instrs.length > 1) regions.push({ block, instrs, end });
    instrs = [];
  };
  for (let instr = block.first; instr; instr = instr.next) {
    if (instr.isDebug) continue;
    const isFixed = isBoundary(instr);
    if (isFixed || instrs.length === limit) close(instr);
    if (!isFixed) instrs.push(instr);
  }
  close(undefined);
  return regions;
}
