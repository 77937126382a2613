import { type Block, type Instr, type OptionsSchema, type PassContext, yesOrNo } from 'mirpipe';

export interface ShareCodeOptions {
  tails: boolean;
  heads: boolean;
  minimumSaving: number;
  speculationLimit: number;
}

export const options: OptionsSchema<ShareCodeOptions> = {
  tails: { type: 'boolean', default: true, description: 'Merge what blocks that go on alike do last' },
  heads: { type: 'boolean', default: true, description: 'Hoist what several arms of a branch do first' },
  minimumSaving: { type: 'integer', default: 1, description: 'The fewest bytes for which tails are merged' },
  speculationLimit: {
    type: 'integer',
    minimum: 0,
    default: 4,
    description: 'The most instructions that may run above a branch so that their block disappears',
  },
};

export const decisions = {
  'merge-tail': yesOrNo<{
    readonly kept: Block;
    readonly other: Block;
    readonly instrs: readonly Instr[];
    readonly saving: number;
  }>("Whether one block goes on into another's equal tail, in place of its own"),
  'merge-pad': yesOrNo<{ readonly from: Block; readonly to: Block }>(
    'Whether calls unwind to another landing pad that does the same as their own',
  ),
  'hoist-head': yesOrNo<{
    readonly instrs: readonly Instr[];
    readonly to: Block;
    readonly isOnEveryPath: boolean;
  }>('Whether an instruction that several arms start with runs once, above their branches'),
  speculate: yesOrNo<{ readonly from: Block; readonly to: Block; readonly instrs: readonly Instr[] }>(
    "Whether all of an arm's code runs above the branch, which then goes straight to where the arm went",
  ),
};

export const statistics = {
  NumTails: 'tails merged',
  NumPads: 'landing pads merged',
  NumHoisted: 'instructions saved by hoisting their twins',
  NumSpeculated: 'blocks emptied into their predecessors',
  NumBytesSaved: 'bytes saved, by estimate',
};

export type ShareCodeContext = PassContext<ShareCodeOptions, typeof decisions, keyof typeof statistics>;
