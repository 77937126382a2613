import {
  aliasing,
  type Block,
  defineAnalysis,
  Effect,
  hasEffect,
  type Instr,
  type MachineFunction,
} from 'mirpipe';
import { reachableFrom, Trait } from 'mirpipe/codegen';
import { isMovable, isProperPart, type SinkPolicy } from './policies';

/**
 * Stores to the function's own variables. A successor needs one if some path from it may read any of
 * them: a pointer to one may have escaped, or have been made from another's.
 */
export function stackStores(fn: MachineFunction): SinkPolicy {
  let beforeCalls: ReadonlySet<Block> | undefined;
  let readers: ReadonlySet<Block> | undefined;
  const leadingTo = (test: (instr: Instr) => boolean, known?: ReadonlySet<Block>) =>
    reachableFrom(
      fn.blocks.filter((block) => known?.has(block) || block.instrs.some(test)),
      ({ predecessors }) => predecessors,
    );
  return {
    noun: 'store',
    // What an access points to is slow to learn, above all from a running LLVM. Calls alone rule out most blocks.
    isHopeless({ successors }) {
      beforeCalls ??= leadingTo(({ isCall }) => isCall);
      return successors.every((successor) => beforeCalls?.has(successor));
    },
    isCandidate: (instr) =>
      instr.mayStore &&
      !instr.mayLoad &&
      instr.defs.length === 0 &&
      isMovable(instr) &&
      fn.get(hasVariables) &&
      instr.memoryOperands.every((access) => fn.get(aliasing).isToVariable(access)),
    destinations({ block }) {
      readers ??= leadingTo(mayReadVariable, beforeCalls);
      const needing = block.successors.filter((successor) => readers?.has(successor));
      return isProperPart(needing, block) ? needing : undefined;
    },
  };
}

const hasVariables = defineAnalysis({
  name: 'has-variables',
  dependsOn: 'nothing',
  compute: ({ frame }) => frame.objects.some(({ type }) => type !== 'spill-slot'),
});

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
