import { type Block, type Cycle, type OptionsSchema, type PassContext, yesOrNo } from 'mirpipe';

export interface ShrinkWrapOptions {
  force: boolean;
  splitRestore: boolean;
}

export const options: OptionsSchema<ShrinkWrapOptions> = {
  force: {
    type: 'boolean',
    default: false,
    description: 'Run where the target or a sanitizer would rather it did not (-enable-shrink-wrap)',
  },
  splitRestore: {
    type: 'boolean',
    default: true,
    tune: [true, false],
    description:
      'Give the epilogue a new block if that lets the prologue move down (-enable-shrink-wrap-region-split)',
  },
};

/** A legal place for the prologue and epilogue. */
export interface FramePoints {
  /** The prologue goes at its start. */
  readonly save: Block;
  /** The epilogue goes before its terminators, unless there is `splitFrom`. */
  readonly restore: Block;
  /** The epilogue goes in a new block, on the edges from these blocks to `restore`. */
  readonly splitFrom?: readonly Block[];
}

export const decisions = {
  points: yesOrNo<FramePoints>('Whether to use a pair of save and restore points'),
  'leave-loop': yesOrNo<{ readonly loop: Cycle; readonly restore: Block }>(
    'Whether to move the restore point past a loop that needs the frame, rather than give up',
  ),
};

export const statistics = {
  NumCandidates: 'functions shrink-wrapped',
  NumCandidatesDropped: 'functions whose points were all refused',
  NumRestoreSplits: 'restore points split',
};

export type ShrinkWrapContext = PassContext<ShrinkWrapOptions, typeof decisions, keyof typeof statistics>;
