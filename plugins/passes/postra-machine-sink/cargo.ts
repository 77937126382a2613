import { allocated, type Block, type Instr, type PhysicalRegister, physicalRegisters, Trait } from 'mirpipe';
import { isLiveIn } from './live-ins';

/** What a run of the sinker moves. */
export interface Cargo {
  /** Names it in remarks. */
  readonly noun: string;
  isCandidate(instr: Instr): boolean;
  /** The successors that need the instruction, if a move there is worth asking about. */
  destinations(instr: Instr, results: readonly PhysicalRegister[]): readonly Block[] | undefined;
}

const needing = (results: readonly PhysicalRegister[], block: Block) =>
  block.successors.filter((successor) => results.some((reg) => isLiveIn(reg, successor)));

/** As in llc. */
export const copies: Cargo = {
  noun: 'copy',
  isCandidate: (instr) => instr.isCopy && instr.registerAt(0).isRenamable && instr.bundled.length === 0,
  destinations({ block }, results) {
    const blocks = needing(results, block);
    return blocks.length === 1 && results.every((reg) => isLiveIn(reg, blocks[0])) ? blocks : undefined;
  },
};

export const computations: Cargo = {
  noun: 'instruction',
  isCandidate: (instr) => !instr.mayStore && instr.defs.length > 0 && isMovable(instr),
  destinations(instr, results) {
    const { block } = instr;
    const blocks = needing(results, block);
    return isProperPart(blocks, block) ? blocks : undefined;
  },
};

/** Each destination gets an instruction of its own, so a switch could multiply the code. */
const MOST_DESTINATIONS = 2;

/** Whether a move to these successors spares some path, at a bounded cost in code. */
export function isProperPart(successors: readonly Block[], block: Block): boolean {
  return successors.length < block.successors.length && successors.length <= MOST_DESTINATIONS;
}

const FIXED =
  Trait.call | Trait.terminator | Trait.sideEffects | Trait.position | Trait.inlineAsm | Trait.convergent;

/** Whether it does nothing but compute registers or access memory in no particular order, and may be repeated. */
export function isMovable(instr: Instr): boolean {
  const { target } = instr.fn;
  if (instr.has(FIXED | Trait.debug | Trait.notDuplicable) || instr.bundled.length > 0) return false;
  const physical = instr.fn.get(physicalRegisters);
  return (
    !instr.mayRaiseFloatException &&
    !instr.hasOrderedAccess &&
    !instr.isLabelled &&
    !target.instrs.isPredicated(instr) &&
    !target.meaning.hasHiddenState(instr) &&
    instr.operands.every(({ kind }) => kind !== 'register-mask') &&
    instr.defs.map(allocated).every((reg) => reg.isConstant || !physical.isReserved(reg))
  );
}
