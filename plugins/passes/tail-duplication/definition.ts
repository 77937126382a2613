import { type Block, type OptionsSchema, type PassContext, yesOrNo } from 'mirpipe';

export interface TailOptions {
  size: number;
  growthLimit: number;
}

export interface EarlyTailOptions extends TailOptions {
  indirectSize: number;
  predecessorLimit: number;
  successorLimit: number;
}

const count = (value: number, description: string) => ({
  type: 'integer',
  minimum: 0,
  default: value,
  description,
});

export const options: OptionsSchema<TailOptions> = {
  size: { ...count(2, 'The most instructions in a block that is copied (-tail-dup-size)'), tune: [1, 2, 4] },
  growthLimit: count(
    100_000,
    'The most instructions, edges and PHI operands to add to a function, on top of four times its size',
  ),
};

export const earlyOptions: OptionsSchema<EarlyTailOptions> = {
  ...options,
  indirectSize: count(
    20,
    'The same as `size`, for a block that ends in an indirect branch (-tail-dup-indirect-size)',
  ),
  predecessorLimit: count(
    16,
    'Leave a block with more predecessors, if it is past `successorLimit` too and PHIs are involved (-tail-dup-pred-size)',
  ),
  successorLimit: count(
    16,
    'Leave a block with more successors, if it is past `predecessorLimit` too and PHIs are involved (-tail-dup-succ-size)',
  ),
};

/** A block that can be copied to the end of some of its predecessors. */
export interface Tail {
  readonly block: Block;
  /** Those that can take a copy. */
  readonly predecessors: readonly Block[];
  /** Its instructions, not counting PHIs and those that produce no code. */
  readonly size: number;
  /** Whether it holds only a jump, so that a branch to it can go straight to its successor. */
  readonly isSimple: boolean;
}

export const decisions = {
  duplicate: yesOrNo<Tail>('Whether to copy a block into its predecessors'),
  'duplicate-into': yesOrNo<Tail & { readonly predecessor: Block }>('Whether one predecessor gets a copy'),
};

export const statistics = {
  NumTails: 'blocks duplicated',
  NumTailDups: 'copies of blocks made',
  NumTailDupAdded: 'instructions added',
  NumTailDupRemoved: 'instructions removed',
  NumDeadBlocks: 'dead blocks removed',
  NumAddedPHIs: 'PHIs added',
};

export type TailContext<Options = TailOptions> = PassContext<
  Options,
  typeof decisions,
  keyof typeof statistics
>;
