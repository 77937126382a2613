import { type Block, type ExtraPush, ordering, type PassContext, yesOrNo } from 'mirpipe';

/** One stack object, or several that must keep their distances. */
export interface StackItem {
  /** The numbers that follow `%stack.`. */
  readonly ids: readonly number[];
  readonly size: number;
  readonly alignment: number;
  readonly isSpillSlot: boolean;
  /** How many instructions name it. */
  readonly references: number;
}

export const decisions = {
  points: yesOrNo<{ readonly save: Block; readonly restore: Block | undefined }>(
    "Whether to use shrink-wrapping's save and restore points, rather than the entry and the returns",
  ),
  order: ordering<StackItem, object>(
    'The order of the stack objects, from the saved registers down to the stack pointer',
  ),
  'push-extra': yesOrNo<ExtraPush>(
    'Whether to push registers that need no saving, rather than move the stack pointer',
  ),
};

export const statistics = {
  NumFuncSeen: 'functions given a frame',
  NumBytesStackSpace: 'bytes of stack in all frames',
  NumPointsDropped: 'save and restore points given up',
};

export type FrameContext = PassContext<object, typeof decisions, keyof typeof statistics>;
