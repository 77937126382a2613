import type { Instr } from '../../instr';
import type { RegisterOperand } from '../../operand';

/** A way for a load or store to do the arithmetic of its address itself. */
export interface AddressFold {
  /** False if the result is right, but the target expects it to be slower. */
  readonly isWorthwhile: boolean;
  /** The instructions that take the access's place; the last is the new access. May constrain registers. */
  build(): Instr[];
}

export interface FoldingRules {
  /** Whether `machine-sink` folds instructions into the copies and addresses that use them. */
  readonly isEnabled: boolean;
  /** How the access that has `use` can do without `source`, which computes it. Changes nothing. */
  intoAddress(use: RegisterOperand, source: Instr): AddressFold | undefined;
}

export const noFoldingRules: FoldingRules = { isEnabled: false, intoAddress: () => undefined };
