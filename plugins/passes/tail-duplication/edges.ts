import {
  addIncoming,
  type Block,
  type BlockExit,
  exitOf,
  type Register,
  replaceIncoming,
  retarget,
  setExit,
  valueFrom,
} from 'mirpipe';
import { isDeadBlock } from 'mirpipe/codegen';

/** Sends a predecessor of a simple block straight on to that block's successor. */
export function bypass(predecessor: Block, simple: Block): void {
  const [destination] = simple.successors;
  const follow = (block: Block) => (block === simple ? destination : block);
  const exit = exitOf(predecessor) as BlockExit;
  const [taken, otherwise] = [exit.taken && follow(exit.taken), follow(exit.otherwise)];
  retarget(predecessor, simple, destination);
  setExit(predecessor, taken === otherwise ? { otherwise } : { ...exit, taken, otherwise });
}

/** Gives each predecessor the tail's edges and their probabilities, in place of its edge to the tail. */
export function inheritEdges(tail: Block, predecessors: readonly Block[]): void {
  for (const predecessor of predecessors.toReversed()) predecessor.removeSuccessor(tail);
  for (const predecessor of predecessors) {
    for (let at = 0; at < tail.successors.length; at++)
      predecessor.addSuccessor(tail.successors[at], tail.probabilityAt(at));
  }
}

/** Gives the PHIs below the tail a value for each block that now stands in for it. */
export function extendPhis(
  tail: Block,
  standIns: readonly Block[],
  versionIn: (reg: Register, block: Block) => Register = (reg) => reg,
): void {
  for (const successor of tail.successors) {
    for (let phi = successor.first; phi?.isPhi; phi = phi.next) {
      const original = valueFrom(phi, tail);
      for (const block of standIns) {
        const value = original.clone();
        value.setRegister(versionIn(value.reg, block), value.subReg);
        if (block === standIns[0] && isDeadBlock(tail)) replaceIncoming(phi, tail, { value, block });
        else addIncoming(phi, { value, block });
      }
    }
  }
}
