import {
  type Block,
  choice,
  type Instr,
  type IrBlock,
  type IrInstr,
  type OptionsSchema,
  type PassContext,
  quantity,
  yesOrNo,
} from 'mirpipe';

export interface GvnSinkOptions {
  level: 'ir' | 'mir';
  minimumGain: number;
  splitEdges: boolean;
  narrowPhis: boolean;
}

export const options: OptionsSchema<GvnSinkOptions> = {
  level: {
    type: 'string',
    enum: ['ir', 'mir'],
    default: 'ir',
    description: 'For an input of IR, whether to work on that or on the MIR that llc makes of it',
  },
  minimumGain: {
    type: 'integer',
    default: 1,
    tune: [-2, 0, 1, 3],
    description: 'The least gain for which instructions are merged',
  },
  splitEdges: {
    type: 'boolean',
    default: true,
    tune: [true, false],
    description: "Add a block to merge instructions from only some of a block's predecessors",
  },
  narrowPhis: {
    type: 'boolean',
    default: false,
    tune: [true, false],
    description:
      'On IR, merge values that feed a PHI with inputs from conditional branches too, which opt does not',
  },
};

/** A legal way to merge the ends of some of a block's predecessors. */
export interface Candidate<AnyBlock = Block | IrBlock, AnyInstr = Instr | IrInstr> {
  readonly blocks: readonly AnyBlock[];
  /** The instructions to merge, last first. Each row has one from each block. */
  readonly rows: readonly (readonly AnyInstr[])[];
  /** How many rows there are, less those that cost nothing, such as copies in MIR. */
  readonly size: number;
  /** How many more PHIs there would be; negative if fewer. */
  readonly extraPhis: number;
  /** Whether a block that jumps to the join is left out. */
  readonly isPartial: boolean;
}

type AtLevel<Level, AnyBlock, AnyInstr, Key extends string> = {
  readonly level: Level;
  readonly join: AnyBlock;
} & {
  readonly [Name in Key]: Name extends 'candidates'
    ? readonly Candidate<AnyBlock, AnyInstr>[]
    : Candidate<AnyBlock, AnyInstr>;
};

/** Testing `level` tells the compiler which kind of blocks and instructions these are. */
type Question<Key extends string> = AtLevel<'ir', IrBlock, IrInstr, Key> | AtLevel<'mir', Block, Instr, Key>;

export const decisions = {
  gain: quantity<Question<'candidate'>>('What a candidate saves, less what its PHIs and its new block cost'),
  candidate: choice<Candidate, Question<'candidates'>>("Which of a block's candidates to take"),
  sink: yesOrNo<Question<'candidate'> & { readonly gain: number }>('Whether to merge the chosen candidate'),
};

export const statistics = {
  NumRemoved: 'instructions removed',
  NumSunk: 'instructions sunk',
  NumSplit: 'blocks added',
};

export type GvnSinkContext = PassContext<GvnSinkOptions, typeof decisions, keyof typeof statistics>;
