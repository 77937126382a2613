import {
  type Block,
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
  mergeFrequencyLimit: number;
  coalesce: boolean;
  evictionLimit: number;
}

export const options: OptionsSchema<RdfCopyOptions> = {
  acrossBlocks: {
    type: 'boolean',
    default: true,
    tune: [true, false],
    description: "Propagate a copy to uses in other blocks than the copy's own",
  },
  joinParts: {
    type: 'boolean',
    default: true,
    description: 'Propagate into a use of a wide register whose parts were copied one by one',
  },
  mergeFrequencyLimit: {
    type: 'integer',
    minimum: 0,
    default: 150,
    tune: [0, 150, 10_000],
    description: 'Merge equal copies if the one that replaces them runs at most this percentage as often',
  },
  coalesce: {
    type: 'boolean',
    default: true,
    tune: [true, false],
    description: 'Remove copies by changing the registers of whole values, until the frame is laid out',
  },
  evictionLimit: {
    type: 'integer',
    minimum: 0,
    default: 8,
    tune: [0, 8, 32],
    description: 'The most other values to move out of the way in order to coalesce one copy',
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

/** A legal change of register for all the definitions and uses of one value. */
export interface Reassignment {
  readonly operands: readonly RegisterOperand[];
  readonly from: PhysicalRegister;
  readonly to: PhysicalRegister;
}

export const decisions = {
  coalesce: yesOrNo<{ readonly instr: Instr; readonly reassignments: readonly Reassignment[] }>(
    'Whether to remove a copy by moving one of its ends, and what is in the way, to other registers',
  ),
  propagate: yesOrNo<Propagation>("Whether an operand reads a copy's source in place of its destination"),
  'erase-redundant': yesOrNo<{ readonly instr: Instr }>(
    'Whether to erase a copy whose destination holds the value already',
  ),
  'erase-dead': yesOrNo<{ readonly instr: Instr }>('Whether to erase a copy whose result nothing reads'),
  merge: yesOrNo<{ readonly instr: Instr; readonly other: Instr; readonly to: Block }>(
    'Whether to replace two equal copies, and any already merged with them, by one in a dominating block',
  ),
};

export const statistics = {
  NumPropagated: 'uses propagated',
  NumRedundant: 'redundant copies erased',
  NumDead: 'dead copies erased',
  NumMerged: 'copies merged into others',
  NumCoalesced: 'copies coalesced',
};

export type RdfCopyContext = PassContext<RdfCopyOptions, typeof decisions, keyof typeof statistics>;
