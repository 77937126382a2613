import type { Block } from '../../block';
import type { Instr } from '../../instr';
import type { Operand } from '../../operand';

/** What a conditional branch tests. Only the target that made it looks inside. */
export interface Condition {
  readonly opcode: string;
  readonly operands: readonly Operand[];
}

/** How control leaves a block. */
export type Exit =
  | { kind: 'fallthrough' }
  | { kind: 'jump'; target: Block }
  /** With no `otherwise`, the block falls through when the condition fails. */
  | { kind: 'conditional'; condition: Condition; target: Block; otherwise: Block | undefined };

export interface BranchRules {
  /**
   * Undefined if the terminators are beyond rewriting: a return or an indirect branch, say. What several
   * branches mean together may depend on where the block falls, so give `fallthrough` if that is not the next block.
   */
  analyze(block: Block, fallthrough?: Block): Exit | undefined;
  /** Erases the branches that `analyze` described. */
  remove(block: Block): void;
  /** The instructions that end `block` with `exit`. */
  build(block: Block, exit: Exit): Instr[];
  invert(condition: Condition): Condition | undefined;
  /** Updates whatever else names the destination of a branch that now goes to `replacement`. */
  followRedirect(branch: Instr, old: Block, replacement: Block): void;
  /** The id of the jump table that an indirect branch goes through. */
  jumpTable(branch: Instr): number | undefined;
  /** Whether new blocks on edges would break the target's structured control flow. */
  readonly needsStructuredFlow: boolean;
}

export const cautiousBranchRules: BranchRules = {
  analyze: () => undefined,
  remove(block) {
    for (const instr of block.terminators) if (instr.isBranch) instr.erase();
  },
  build: () => [],
  invert: () => undefined,
  followRedirect() {},
  jumpTable: () => undefined,
  needsStructuredFlow: false,
};
