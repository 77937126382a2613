import { type BlockExit, endsInBarrier, invertExit } from '../analysis/exits';
import type { Block } from '../machine/block';
import { annotated, blockOperand } from '../machine/operand';
import type { Exit } from '../machine/target/rules/branches';

/**
 * Replaces the branches of a block that the target can analyze. Edges are the caller's to change.
 * A block exit gets no jump to the next block. Branches as the target describes them are built as they are.
 */
export function setExit(block: Block, exit: BlockExit | Exit): void {
  const { branches } = block.fn.target;
  const locations = block.terminators.filter((instr) => instr.isBranch).map((instr) => instr.debugLocation);
  const debugInfo = block.fn.ir?.module.debugInfo;
  const debugLocation = locations.reduce(
    (merged, location) => debugInfo?.merge(merged, location),
    locations[0],
  );
  branches.remove(block);
  for (const instr of branches.build(block, 'kind' in exit ? exit : branchesFor(block, exit))) {
    instr.update({ debugLocation });
    block.append(instr);
  }
}

function branchesFor(block: Block, { taken, condition, otherwise }: BlockExit): Exit {
  const jump = otherwise === block.next ? undefined : otherwise;
  if (taken && condition) return { kind: 'conditional', condition, target: taken, otherwise: jump };
  return jump ? { kind: 'jump', target: jump } : { kind: 'fallthrough' };
}

/**
 * Gives `block` the exit of `model`, with its edges and their probabilities, to the blocks that `standInOf`
 * names. If the condition allows, `last` is the successor that is reached with no branch taken.
 */
export function copyExit(
  block: Block,
  model: Block,
  exit: BlockExit,
  last: Block,
  standInOf = (successor: Block) => successor,
): void {
  const edges = model.successors.map((successor, at) => [successor, model.probabilityAt(at)] as const);
  for (const successor of [...block.successors]) block.removeSuccessor(successor);
  for (const [successor, probability] of edges) block.addSuccessor(standInOf(successor), probability);
  const { taken, condition, otherwise } = (last === exit.taken && invertExit(exit)) || exit;
  setExit(block, { taken: taken && standInOf(taken), condition, otherwise: standInOf(otherwise) });
}

/** Points the edge from `block` to `old`, and the branches that take it, at `replacement`. */
export function retarget(block: Block, old: Block, replacement: Block): void {
  for (const terminator of block.terminators) {
    for (const instr of [terminator, ...terminator.bundled]) {
      instr.operands.forEach((operand, index) => {
        if (operand.kind !== 'block' || operand.value !== old) return;
        instr.setOperand(index, annotated(blockOperand(replacement), operand.targetFlags));
        block.fn.target.branches.followRedirect(instr, old, replacement);
      });
    }
  }
  block.replaceSuccessor(old, replacement);
}

/**
 * Rewrites a block's branches to suit the block that now follows it, with as few as will do.
 * `fallthrough` is where control is meant to go when no branch is taken.
 */
export function fitBranchesToLayout(block: Block, fallthrough: Block | undefined): void {
  const { branches } = block.fn.target;
  if (block.successors.length === 0) return;
  const exit = branches.analyze(block, fallthrough);
  // A block that ends in a call that does not return has no edge to the next one.
  const isCutOff =
    fallthrough &&
    fallthrough !== block.next &&
    block.successors.includes(fallthrough) &&
    !fallthrough.isLandingPad;

  if (!exit) {
    // Its branches must stay as they are, but a jump can follow them.
    if (isCutOff && !endsInBarrier(block)) appendJump(block, fallthrough);
  } else if (exit.kind === 'jump') {
    if (exit.target === block.next) setExit(block, { otherwise: exit.target });
  } else if (exit.kind === 'fallthrough') {
    if (isCutOff) setExit(block, { otherwise: fallthrough });
  } else {
    const { condition, target: taken, otherwise = fallthrough } = exit;
    if (!otherwise) return;
    const inverse = taken === block.next && invertExit({ taken, condition, otherwise });
    if (taken === otherwise && !exit.otherwise) setExit(block, { otherwise });
    else if (inverse) setExit(block, inverse);
    else if (otherwise === block.next ? exit.otherwise : !exit.otherwise)
      setExit(block, { taken, condition, otherwise });
  }
}

/** Ends a block that would fall through with a jump, and leaves its other branches as they are. */
export function appendJump(block: Block, target: Block): void {
  for (const jump of block.fn.target.branches.build(block, { kind: 'jump', target })) {
    jump.update({ debugLocation: block.terminators[0]?.debugLocation });
    block.append(jump);
  }
}
