import { type Block, type OptionsSchema, type PassContext, yesOrNo } from 'mirpipe';

export interface CompactLayoutOptions {
  effort: number;
  seed: number;
  relays: boolean;
}

export const options: OptionsSchema<CompactLayoutOptions> = {
  effort: {
    type: 'integer',
    minimum: 0,
    maximum: 100_000,
    default: 160,
    description: 'How many moves the search tries for each block that has a jump or a long branch',
  },
  seed: {
    type: 'integer',
    minimum: 0,
    default: 0,
    tune: [0, 1, 2, 3, 4, 5, 6, 7],
    description: 'Where the search starts its random choices',
  },
  relays: {
    type: 'boolean',
    default: true,
    tune: [true, false],
    description: 'Let a branch that cannot be short go by way of a branch island',
  },
};

export const decisions = {
  reorder: yesOrNo<{ readonly order: readonly Block[]; readonly saving: number }>(
    'Whether to lay the blocks out in the order that the search found',
  ),
  relay: yesOrNo<{ readonly from: readonly Block[]; readonly to: Block; readonly saving: number }>(
    'Whether long branches to one block become short ones to a jump that goes there',
  ),
};

export const statistics = {
  NumReordered: 'functions laid out anew',
  NumRelayed: 'branches sent to a branch island',
  NumBytesSaved: 'bytes saved, by estimate',
};

export type CompactLayoutContext = PassContext<
  CompactLayoutOptions,
  typeof decisions,
  keyof typeof statistics
>;
