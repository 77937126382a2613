import { type Block, type Instr, type PassContext, yesOrNo } from 'mirpipe';

/** A legal move of one copy. */
export interface CopyMove {
  readonly instr: Instr;
  readonly from: Block;
  readonly to: Block;
}

export const decisions = {
  sink: yesOrNo<CopyMove>('Whether to move a copy into the one successor where its result is live'),
};

export const statistics = { NumPostRACopySink: 'copies sunk' };

export type CopySinkContext = PassContext<object, typeof decisions, keyof typeof statistics>;
