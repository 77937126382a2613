import {
  type Instr,
  type OptionsSchema,
  type PassContext,
  type PhysicalRegister,
  type RegisterOperand,
  yesOrNo,
} from 'mirpipe';

export interface RecolorOptions {
  effort: number;
  seed: number;
  reuseConstants: boolean;
}

export const options: OptionsSchema<RecolorOptions> = {
  effort: {
    type: 'integer',
    minimum: 0,
    maximum: 100_000,
    default: 200,
    description: 'How much the search may look at, for each instruction that other registers could shorten',
  },
  seed: {
    type: 'integer',
    minimum: 0,
    default: 0,
    description: 'Where the search starts its random choices',
  },
  reuseConstants: {
    type: 'boolean',
    default: true,
    description: 'Keep a constant in a free register, in place of making it again',
  },
};

/** A change of register for all the definitions and uses of one value. */
export interface Recoloring {
  readonly operands: readonly RegisterOperand[];
  readonly from: PhysicalRegister;
  readonly to: PhysicalRegister;
}

export const decisions = {
  reuse: yesOrNo<{ readonly instr: Instr; readonly earlier: Instr }>(
    'Whether to erase an instruction that makes a constant, and keep the one made earlier',
  ),
  recolor: yesOrNo<{ readonly changes: readonly Recoloring[]; readonly saving: number }>(
    'Whether to give values the registers that the search found',
  ),
};

export const statistics = {
  NumRecolored: 'values given another register',
  NumReused: 'constants kept, and not made again',
  NumCopies: 'copies removed',
  NumBytesSaved: 'bytes saved, by estimate',
};

export type RecolorContext = PassContext<RecolorOptions, typeof decisions, keyof typeof statistics>;
