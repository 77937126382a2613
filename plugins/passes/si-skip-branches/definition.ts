import { type Block, type Instr, type OptionsSchema, type PassContext, yesOrNo } from 'mirpipe';

export interface SkipOptions {
  policy: 'cost-model' | 'threshold';
  threshold: number;
}

export const options: OptionsSchema<SkipOptions> = {
  policy: {
    enum: ['cost-model', 'threshold'],
    default: 'cost-model',
    description: "Weigh latencies by the branch's probability, as LLVM 22 does, or count instructions",
  },
  threshold: {
    type: 'integer',
    minimum: 0,
    default: 12,
    description: 'With the threshold policy, keep a branch over this many instructions or more',
  },
};

/** What the skipped blocks hold, added up. */
export interface Skipped {
  /** Those that emit code. Inline assembly counts once for each statement. */
  readonly instrs: number;
  /** The sum of their latencies. */
  readonly cycles: number;
  /** How many of them take a time that no table gives: waits for memory, branches and inline assembly. */
  readonly unpredictable: number;
}

/** A branch that the program would be right without. */
export interface OptionalSkip {
  readonly branch: Instr;
  /** It skips the blocks in the layout from `first` up to, but not including, `to`. */
  readonly first: Block;
  readonly to: Block;
  /** The chance, from 0 to 1, that no lane is active, so that the branch is taken. */
  readonly probability: number;
  readonly skipped: Skipped;
}

export const decisions = {
  'keep-branch': yesOrNo<OptionalSkip>(
    'Whether to keep a branch that only saves time when no lane is active',
  ),
};

export const statistics = {
  NumRemoved: 'skip branches removed',
  NumKept: 'skip branches kept as worthwhile',
  NumRequired: 'skip branches kept as required',
};

export type SkipContext = PassContext<SkipOptions, typeof decisions, keyof typeof statistics>;
