import { type Block, type MachineFunction, valueFrom } from 'mirpipe';
import { Trait } from 'mirpipe/codegen';
import type { EarlyTailOptions, Tail, TailOptions } from './definition';

/** LLVM's view of which blocks are worth copying. */
export interface Heuristic {
  sizeLimit(block: Block): number;
  /** Why to leave a block that is small enough, if there is a reason. */
  objection(tail: Tail): string | undefined;
}

/** Front ends gather the computed gotos of an interpreter in one block. Each is predicted better apart. */
const COMPUTED_GOTO_SIZE = 10;

export function earlyHeuristic(fn: MachineFunction, options: EarlyTailOptions): Heuristic {
  const limit = usualLimit(fn, options);
  return {
    sizeLimit: (block) => (branchesIndirectly(block) ? options.indirectSize : limit),
    objection({ block, predecessors, isSimple }) {
      const { successors, instrs } = block;
      if (instrs.some((instr) => instr.isReturn)) return 'each return will need its own epilogue';
      if (instrs.some((instr) => instr.isCall)) return 'more calls may mean more spills';
      const isHub =
        block.predecessors.length > options.predecessorLimit && successors.length > options.successorLimit;
      if (isHub && [block, ...successors].some(({ first }) => first?.isPhi))
        return 'with so many predecessors and successors, it would need too many PHIs';
      if (!isSimple && !branchesIndirectly(block) && predecessors.length < block.predecessors.length)
        return 'some predecessors would still need the original';
      const feedsPart = successors.some(({ phis }) => phis.some((phi) => valueFrom(phi, block).subReg));
      return feedsPart ? 'it gives a PHI part of a register' : undefined;
    },
  };
}

export function lateHeuristic(fn: MachineFunction, options: TailOptions): Heuristic {
  const limit = usualLimit(fn, options);
  return {
    sizeLimit: (block) => (isComputedGoto(block) ? Math.max(limit, COMPUTED_GOTO_SIZE) : limit),
    objection: () => undefined,
  };
}

/** One instruction costs no space, since it takes the place of a jump. */
function usualLimit(fn: MachineFunction, { size }: TailOptions): number {
  return fn.optimizesForSize ? 1 : size;
}

function branchesIndirectly(block: Block): boolean {
  return block.lastReal?.has(Trait.indirectBranch) === true;
}

function isComputedGoto(block: Block): boolean {
  const isLabel = ({ attributes }: Block) => attributes.addressOf !== undefined;
  return branchesIndirectly(block) && block.successors.length > 0 && block.successors.every(isLabel);
}
