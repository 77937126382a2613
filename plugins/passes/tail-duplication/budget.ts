import type { Block, MachineFunction } from 'mirpipe';

const SIZE_FACTOR = 4;

/**
 * Keeps growth in proportion to the function. Copying a block with `n` successors into `n` predecessors
 * makes `n * n` edges, and as many PHI operands for each value that leaves it.
 */
export class GrowthBudget {
  private hasAddedSize = false;

  constructor(
    private readonly fn: MachineFunction,
    private left: number,
  ) {}

  allows(cost: number): boolean {
    // Few functions get this far, so few are measured.
    if (cost > this.left && !this.hasAddedSize) {
      this.hasAddedSize = true;
      for (const block of this.fn.blocks) this.left += SIZE_FACTOR * weightOf(block);
    }
    return cost <= this.left;
  }

  spend(cost: number): void {
    this.left -= cost;
  }
}

/** The instructions, edges and PHI operands that one copy of the block adds. */
export function costOfCopy(block: Block): number {
  let cost = 0;
  let perEdge = 1;
  for (let instr = block.first; instr; instr = instr.next) {
    if (instr.isDebug) continue;
    cost++;
    for (const { reg } of instr.defs) {
      let use = reg.isVirtual ? reg.firstUse : undefined;
      while (use && (use.instr.isPhi || use.instr.block === block)) use = use.nextInChain;
      if (use) perEdge++;
    }
  }
  for (const successor of block.successors) cost += perEdge + successor.phis.length;
  return cost;
}

function weightOf(block: Block): number {
  let weight = block.successors.length;
  for (let instr = block.first; instr; instr = instr.next)
    if (!instr.isDebug) weight += instr.isPhi ? block.predecessors.length : 1;
  return weight;
}
