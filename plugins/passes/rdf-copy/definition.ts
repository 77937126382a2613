import {
  type Instr,
  type OptionsSchema,
  type PassContext,
  type PhysicalRegister,
  type RegisterOperand,
  yesOrNo,
} from 'mirpipe';

export interface RdfCopyOptions {
  acrossBlocks: boolean;
  joinParts: boolean;
}

export const options: OptionsSchema<RdfCopyOptions> = {
  acrossBlocks: {
    type: 'boolean',
    default: true,
    description: "Propagate a copy to uses in other blocks than the copy's own",
  },
  joinParts: {
    type: 'boolean',
    default: true,
    description: 'Propagate into a use of a wide register whose parts were copied one by one',
  },
};

/** A legal change of one use, to a register that holds the same value. */
export interface Propagation {
  readonly instr: Instr;
  readonly operand: RegisterOperand;
  readonly replacement: PhysicalRegister;
  /** The copy that reaches the use; one for each part, if they were copied apart. */
  readonly copies: readonly Instr[];
}

export const decisions = {
  propagate: yesOrNo<Propagation>("Whether an operand reads a copy's source in place of its destination"),
  'erase-redundant': yesOrNo<{ readonly instr: Instr }>(
    'Whether to erase a copy whose destination holds the value already',
  ),
  'erase-dead': yesOrNo<{ readonly instr: Instr }>('Whether to erase a copy whose result nothing reads'),
};

export const statistics = {
  NumPropagated: 'uses propagated',
  NumRedundant: 'redundant copies erased',
  NumDead: 'dead copies erased',
};

export type RdfCopyContext = PassContext<RdfCopyOptions, typeof decisions, keyof typeof statistics>;
