import {
  type Instr,
  type OptionsSchema,
  type PassContext,
  type PhysicalRegister,
  type RegisterOperand,
  type SimplerForm,
  yesOrNo,
} from 'mirpipe';

export interface CopyPropagationOptions {
  useTargetMoves: boolean;
  foldSpillChains: boolean | 'target';
}

export const options: OptionsSchema<CopyPropagationOptions> = {
  useTargetMoves: {
    type: 'boolean',
    default: false,
    description: "Treat the target's own register moves as copies (-mcp-use-is-copy-instr)",
  },
  foldSpillChains: {
    enum: [true, false, 'target'],
    default: 'target',
    description: 'Shorten chains of copies that evict one register into the next (-enable-spill-copy-elim)',
  },
};

/** A legal change of one operand, to the register at the other end of a copy. */
export interface Renaming {
  readonly instr: Instr;
  readonly operand: RegisterOperand;
  readonly replacement: PhysicalRegister;
  readonly copy: Instr;
}

export const decisions = {
  forward: yesOrNo<Renaming>("Whether an operand reads a copy's source in place of its destination"),
  backward: yesOrNo<Renaming>("Whether an instruction writes straight to a later copy's destination"),
  'erase-redundant': yesOrNo<{ readonly instr: Instr; readonly earlier: Instr }>(
    'Whether to erase a copy between registers that an earlier copy has made equal',
  ),
  'erase-dead': yesOrNo<{ readonly instr: Instr }>('Whether to erase a copy whose result nothing reads'),
  simplify: yesOrNo<{ readonly instr: Instr; readonly simpler: SimplerForm }>(
    'Whether to rewrite an instruction that its operands make trivial',
  ),
  'fold-spill-chain': yesOrNo<{ readonly spills: readonly Instr[]; readonly reloads: readonly Instr[] }>(
    'Whether to cut a chain of evictions down to its innermost and outermost pairs of copies',
  ),
};

export const statistics = {
  NumDeletes: 'copies erased',
  NumCopyForwards: 'uses forwarded',
  NumCopyBackwardPropagated: 'definitions propagated backward',
  NumSimplified: 'instructions simplified',
  NumSpillageChains: 'spill chains folded',
  SpillageChainsLength: 'copies in those chains',
};

export type CopyContext = PassContext<CopyPropagationOptions, typeof decisions, keyof typeof statistics>;

/** Asks a decision whose default is yes, and remarks on the answer. `action` completes "decided to". */
export function approves<Name extends keyof typeof decisions>(
  context: CopyContext,
  decision: Name,
  subject: Parameters<(typeof decisions)[Name]['accept']>[2],
  instr: Instr,
  action: () => string,
): boolean {
  return context.decide<keyof typeof decisions>(decision, true, subject, (isApproved) => ({
    applied: REMARK_NAMES[decision],
    refused: 'Declined',
    message: `decided ${isApproved ? 'to' : 'not to'} ${action()}`,
    instr,
  }));
}

const REMARK_NAMES: Record<keyof typeof decisions, string> = {
  forward: 'Forwarded',
  backward: 'PropagatedBackward',
  'erase-redundant': 'RedundantCopy',
  'erase-dead': 'DeadCopy',
  simplify: 'Simplified',
  'fold-spill-chain': 'FoldedSpillChain',
};
