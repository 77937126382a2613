import { type Block, Effect, hasEffect, type Instr, type Operand, type PhysicalRegister } from 'mirpipe';
import { canCopy, liveParts, writesReservedRegister } from 'mirpipe/codegen';

/** What a run of the sinker moves. */
export interface SinkPolicy {
  /** Names it in remarks. */
  readonly noun: string;
  /** A quick test that no instruction of the block has any `destinations`. */
  isHopeless(block: Block): boolean;
  isCandidate(instr: Instr): boolean;
  /** The successors that need the instruction, if a move there is worth asking about. */
  destinations(instr: Instr, results: readonly PhysicalRegister[]): readonly Block[] | undefined;
}

export function isLiveIn(reg: PhysicalRegister, { liveIns }: Block): boolean {
  return liveIns.some(
    (liveIn) => liveIn.reg.overlaps(reg) && liveParts(liveIn).some((part) => part.overlaps(reg)),
  );
}

const needing = (results: readonly PhysicalRegister[], block: Block) =>
  block.successors.filter((successor) => results.some((reg) => isLiveIn(reg, successor)));

/** As in llc. */
export const copies: SinkPolicy = {
  noun: 'copy',
  isHopeless: () => false,
  isCandidate: (instr) => instr.isCopy && instr.registerAt(0).isRenamable && instr.bundled.length === 0,
  destinations({ block }, results) {
    const blocks = needing(results, block);
    return blocks.length === 1 && results.every((reg) => isLiveIn(reg, blocks[0])) ? blocks : undefined;
  },
};

const isDef = (operand: Operand) => operand.kind === 'register' && operand.isDef;

export const computations: SinkPolicy = {
  noun: 'instruction',
  isHopeless: ({ successors }) => successors.length < 2,
  isCandidate: (instr) => !instr.mayStore && instr.operands.some(isDef) && isMovable(instr),
  destinations({ block }, results) {
    const blocks = needing(results, block);
    return isProperPart(blocks, block) ? blocks : undefined;
  },
};

/** Each destination gets an instruction of its own, so a switch could multiply the code. */
const MOST_DESTINATIONS = 2;

/** Whether a move to these successors takes it off some path, at a bounded cost in code. */
export function isProperPart(successors: readonly Block[], block: Block): boolean {
  return successors.length < block.successors.length && successors.length <= MOST_DESTINATIONS;
}

/** Whether it does nothing but compute registers or access memory in no particular order, and may be repeated. */
export function isMovable(instr: Instr): boolean {
  return (
    !hasEffect(instr, Effect.any & ~(Effect.load | Effect.store)) &&
    canCopy(instr) &&
    !instr.fn.target.instrs.isPredicated(instr) &&
    !writesReservedRegister(instr)
  );
}
