import { type Block, type Instr, type OptionsSchema, type PassContext, yesOrNo } from 'mirpipe';

export interface CopySinkOptions {
  computations: boolean;
}

export const options: OptionsSchema<CopySinkOptions> = {
  computations: {
    type: 'boolean',
    default: false,
    description: 'Also move constants, arithmetic and loads, and into each of several successors',
  },
};

/** A legal move of one instruction. */
export interface CopyMove {
  readonly instr: Instr;
  readonly from: Block;
  readonly to: Block;
  /** `to`, and any other successor that would get a copy of the instruction. */
  readonly destinations: readonly Block[];
}

export const decisions = {
  sink: yesOrNo<CopyMove>('Whether to move an instruction into the successor that needs it'),
};

export const statistics = { NumPostRACopySink: 'instructions sunk' };

export type SinkContext = PassContext<object, typeof decisions, keyof typeof statistics>;
