import {
  addIncoming,
  type Block,
  type Exit,
  type Register,
  replaceIncoming,
  retarget,
  setExit,
  valueFrom,
} from 'mirpipe';

/** Sends a predecessor of a simple block straight on to that block's successor. */
export function bypass(predecessor: Block, simple: Block): void {
  const { next, fn } = predecessor;
  const [destination] = simple.successors;
  const exit = fn.target.branches.analyze(predecessor) as Exit;
  const follow = (block = next as Block) => (block === simple ? destination : block);
  const target = follow(exit.kind === 'fallthrough' ? undefined : exit.target);
  const otherwise = exit.kind === 'conditional' ? follow(exit.otherwise) : target;
  retarget(predecessor, simple, destination);
  if (exit.kind === 'conditional' && target !== otherwise)
    setExit(predecessor, { ...exit, target, otherwise: otherwise === next ? undefined : otherwise });
  else setExit(predecessor, target === next ? { kind: 'fallthrough' } : { kind: 'jump', target });
}

/** Gives each predecessor the tail's edges and their probabilities, in place of its edge to the tail. */
export function inheritEdges(tail: Block, predecessors: readonly Block[]): void {
  for (const predecessor of predecessors.toReversed()) predecessor.removeSuccessor(tail);
  for (const predecessor of predecessors) {
    for (let at = 0; at < tail.successors.length; at++)
      predecessor.addSuccessor(tail.successors[at], tail.probabilityAt(at));
  }
}

/** Whether nothing can get to the block any more. */
export function isDead(block: Block): boolean {
  return block.predecessors.length === 0 && !block.isAddressTaken;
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
        if (block === standIns[0] && isDead(tail)) replaceIncoming(phi, tail, { value, block });
        else addIncoming(phi, { value, block });
      }
    }
  }
}
