// What passes that copy blocks after register allocation have in common.

import type { Block } from '../machine/block';
import { Trait } from '../machine/target/opcode';
import type { Condition } from '../machine/target/rules/branches';
import { setExit } from './branches';

/** How control leaves a block, wherever the block is placed. */
export interface Ways {
  /** Where it goes when no condition holds, by a jump or by falling through. */
  readonly otherwise: Block;
  readonly taken?: Block;
  readonly condition?: Condition;
  /** Absent if the condition cannot be inverted. */
  readonly opposite?: Condition;
}

/** Undefined unless the block has one or two successors, and nothing but plain branches to choose between them. */
export function waysOut(block: Block): Ways | undefined {
  const { branches } = block.fn.target;
  const isPlain = block.terminators.every((end) => end.isBranch && end.defs.length === 0);
  const exit = isPlain ? branches.analyze(block) : undefined;
  if (!exit || block.successors.length !== (exit.kind === 'conditional' ? 2 : 1)) return undefined;
  const otherwise =
    exit.kind === 'jump' ? exit.target : (exit.kind === 'conditional' && exit.otherwise) || block.next;
  if (!otherwise || otherwise.isLandingPad || !block.successors.includes(otherwise)) return undefined;
  if (exit.kind !== 'conditional') return { otherwise };
  const { target: taken, condition } = exit;
  return taken === otherwise
    ? undefined
    : { otherwise, taken, condition, opposite: branches.invert(condition) };
}

/**
 * Gives `block` the ways out of `model`, with their probabilities, to the blocks that `standInOf` names.
 * If the condition allows, `last` is the one of them that is reached with no branch taken.
 */
export function setWays(
  block: Block,
  model: Block,
  ways: Ways,
  last: Block,
  standInOf = (successor: Block) => successor,
): void {
  const edges = model.successors.map((successor, at) => [successor, model.probabilityAt(at)] as const);
  for (const successor of [...block.successors]) block.removeSuccessor(successor);
  for (const [successor, probability] of edges) block.addSuccessor(standInOf(successor), probability);
  const isInverted = last === ways.taken && ways.opposite !== undefined;
  const [condition, taken, otherwise] = isInverted
    ? [ways.opposite, ways.otherwise, last]
    : [ways.condition, ways.taken, ways.otherwise];
  const jump = standInOf(otherwise) === block.next ? undefined : standInOf(otherwise);
  if (condition && taken)
    setExit(block, { kind: 'conditional', condition, target: standInOf(taken), otherwise: jump });
  else setExit(block, jump ? { kind: 'jump', target: jump } : { kind: 'fallthrough' });
}

/** Appends a copy of each of the block's instructions to another block. */
export function copyInstrs(block: Block, to: Block): void {
  for (const instr of block.instrs) to.append(instr.clone());
}

/** Erases the block if nothing leads to it, and then each successor that this leaves so. Returns those erased. */
export function eraseUnreachable(start: Block): Set<Block> {
  const erased = new Set<Block>();
  const pending = [start];
  for (let block = pending.pop(); block; block = pending.pop()) {
    if (
      block.predecessors.length > 0 ||
      block.isAddressTaken ||
      block === block.fn.entry ||
      erased.has(block)
    )
      continue;
    for (const successor of block.successors) pending.push(successor);
    block.fn.eraseBlock(block);
    erased.add(block);
  }
  return erased;
}

/** The instructions that produce code. It stops counting once it is past `limit`. */
export function sizeOf(block: Block, limit = Infinity): number {
  let size = 0;
  for (let instr = block.first; instr && size <= limit; instr = instr.next) {
    if (instr.opcode.name === 'BUNDLE') size += instr.bundled.filter((member) => !member.isDebug).length;
    else if (!instr.has(Trait.phi | Trait.meta | Trait.debug)) size++;
  }
  return size;
}

/** Why there must be only one of the block, if there is a reason. */
export function findCopyObstacle(block: Block): string | undefined {
  if (block.isSideEntry) return 'it is entered by something other than a branch';
  for (let instr = block.first; instr; instr = instr.next) {
    if (instr.opcode.name === 'INLINEASM_BR') return 'it holds an asm goto';
    if (instr.isConvergent) return 'it holds an instruction that all threads must reach together';
    if (instr.isLabelled || !block.fn.target.instrs.canDuplicate(instr))
      return `there must be only one of its ${instr.opcode.name}`;
  }
  return undefined;
}
