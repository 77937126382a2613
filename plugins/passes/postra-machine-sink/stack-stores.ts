import { aliasing, type Block, type Instr, type MachineFunction, Trait } from 'mirpipe';
import { type Cargo, isMovable, isProperPart } from './cargo';

/**
 * Stores to the function's own variables. A successor needs one if some path from it may read any of
 * them: a pointer to one may have escaped, or have been made from another's.
 */
export function stackStores(fn: MachineFunction): Cargo {
  let readers: ReadonlySet<Block> | undefined;
  return {
    noun: 'store',
    isCandidate: (instr) =>
      instr.mayStore &&
      !instr.mayLoad &&
      instr.defs.length === 0 &&
      isMovable(instr) &&
      instr.memoryOperands.every((access) => fn.get(aliasing).isToVariable(access)),
    destinations({ block }) {
      readers ??= blocksLeadingToReads(fn);
      const needing = block.successors.filter((successor) => readers?.has(successor));
      return isProperPart(needing, block) ? needing : undefined;
    },
  };
}

function blocksLeadingToReads(fn: MachineFunction): Set<Block> {
  const found = new Set(fn.blocks.filter((block) => block.instrs.some(mayReadVariable)));
  for (const block of found) for (const earlier of block.predecessors) found.add(earlier);
  return found;
}

/** An ordered access may let another thread read it. */
function mayReadVariable(instr: Instr): boolean {
  if (instr.isDebug || instr.has(Trait.position) || instr.flags.includes('frame-destroy'))
    return instr.isCall;
  if (instr.has(Trait.call | Trait.sideEffects | Trait.inlineAsm) || instr.hasOrderedAccess) return true;
  const memory = instr.fn.get(aliasing);
  return (
    instr.mayLoad &&
    !instr.memoryOperands.every((access) => memory.isOutsideFrame(access) || memory.isHiddenFromIr(access))
  );
}
