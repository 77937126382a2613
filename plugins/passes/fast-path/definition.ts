import { type Block, type OptionsSchema, type PassContext, yesOrNo } from 'mirpipe';

export interface FastPathOptions {
  growthLimit: number;
  leastShare: number;
}

export const options: OptionsSchema<FastPathOptions> = {
  growthLimit: {
    type: 'integer',
    minimum: 0,
    default: 150,
    description: 'The most instructions to add to a function',
  },
  leastShare: {
    type: 'number',
    minimum: 0,
    maximum: 1,
    default: 0.005,
    description:
      'Leave out a block that a smaller share of calls would pass on their way to a frameless return',
  },
};

/** A part of a function that can run with no frame. The figures are estimates for an average call. */
export interface FastPath {
  /** The first is the block that now has the prologue. */
  readonly blocks: readonly Block[];
  /** The blocks where it joins the code that has a frame. Each gets a prologue on the way in. */
  readonly exits: readonly Block[];
  /** The share of calls that never take an exit. */
  readonly share: number;
  /** The instructions of prologue and epilogue, and the copies, that no longer run. */
  readonly saving: number;
  /** The copies and jumps that run at the exits. */
  readonly cost: number;
  /** The instructions that the function would gain. */
  readonly growth: number;
}

export const decisions = {
  split: yesOrNo<FastPath>('Whether to run a part of the function with no frame'),
};

export const statistics = {
  NumFastPaths: 'functions given a frameless path',
  NumBlocksCopied: 'blocks copied',
  NumPrologues: 'prologues placed',
};

export type FastPathContext = PassContext<FastPathOptions, typeof decisions, keyof typeof statistics>;
