import type { Block } from '../../block';
import type { Instr } from '../../instr';
import type { RegisterClass } from '../registers';

export interface SinkingRules {
  /** Whether definitions of this class may leave their block. */
  canMoveDefs(regClass: RegisterClass): boolean;
  /** The target's own limits on a move that is otherwise legal. */
  canSink(instr: Instr, to: Block): boolean;
  /** Whether the instruction is better left next to its operands. */
  prefersToStay(instr: Instr): boolean;
  /** Whether a cheap instruction is worth a new block all the same. */
  isWorthSplittingEdge(instr: Instr): boolean;
  /** Whether this load can stand in for the null test that ends the block before it. */
  canReplaceNullTest(load: Instr, tester: Block): boolean;
}

export const defaultSinkingRules: SinkingRules = {
  canMoveDefs: () => true,
  canSink: () => true,
  prefersToStay: () => false,
  isWorthSplittingEdge: () => false,
  canReplaceNullTest: () => false,
};
