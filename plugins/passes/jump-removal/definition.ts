import { type Block, type OptionsSchema, type PassContext, yesOrNo } from 'mirpipe';

export interface JumpRemovalOptions {
  size: number;
  sizePerJump: number;
  growthPercent: number;
}

export const options: OptionsSchema<JumpRemovalOptions> = {
  size: {
    type: 'integer',
    minimum: 0,
    default: 10,
    description: 'The most instructions to copy in place of one jump',
  },
  sizePerJump: {
    type: 'number',
    minimum: 0,
    default: 100,
    description: 'How many instructions it is worth adding to save one jump in each call of the function',
  },
  growthPercent: {
    type: 'integer',
    minimum: 0,
    default: 25,
    description: 'The most to add to a function, as a percentage of its instructions, on top of `size`',
  },
};

/** Blocks that can be copied in place of the jump that ends `from`. */
export interface Trace {
  readonly from: Block;
  /** The first is the jump's target, and each of the others is a successor of the one before. */
  readonly blocks: readonly Block[];
  /** The instructions that the function would gain. */
  readonly growth: number;
  /** The jumps that it is expected to save in each call of the function. */
  readonly saving: number;
}

export const decisions = {
  replace: yesOrNo<Trace>('Whether to replace a jump by a copy of the code that it leads to'),
};

export const statistics = {
  NumJumpsReplaced: 'jumps replaced',
  NumInstrsAdded: 'instructions added',
};

export type JumpRemovalContext = PassContext<JumpRemovalOptions, typeof decisions, keyof typeof statistics>;
