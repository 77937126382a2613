import { aliasing, type Block, Effect, hasEffect, type Instr, type MachineFunction } from 'mirpipe';
import { reachableFrom, Trait } from 'mirpipe/codegen';
import { isMovable, isProperPart, type SinkPolicy } from './policies';

/**
 * Stores to the function's own variables. A successor needs one if some path from it may read any of
 * them: a pointer to one may have escaped, or have been made from another's.
 */
export function stackStores(fn: MachineFunction): SinkPolicy {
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
      readers ??= reachableFrom(
        fn.blocks.filter(({ instrs }) => instrs.some(mayReadVariable)),
        ({ predecessors }) => predecessors,
      );
      const needing = block.successors.filter((successor) => readers?.has(successor));
      return isProperPart(needing, block) ? needing : undefined;
    },
  };
}

/** An ordered access may let another thread read it. */
function mayReadVariable(instr: Instr): boolean {
  if (instr.isDebug || instr.has(Trait.position) || instr.flags.includes('frame-destroy'))
    return instr.isCall;
  if (hasEffect(instr, Effect.call | Effect.unmodeled | Effect.opaque | Effect.orderedAccess)) return true;
  const memory = instr.fn.get(aliasing);
  return (
    instr.mayLoad &&
    !instr.memoryOperands.every((access) => memory.isOutsideFrame(access) || memory.isHiddenFromIr(access))
  );
}
