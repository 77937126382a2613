import { type Block, type Instr, type OptionsSchema, ordering, type PassContext, yesOrNo } from 'mirpipe';

export interface SinkOptions {
  splitEdges: boolean;
  fold: boolean;
  useFrequencies: boolean;
  splitProbabilityThreshold: number;
  loadInstrsThreshold: number;
  loadBlocksThreshold: number;
  sinkIntoCycles: boolean;
  cycleLimit: number;
}

export const options: OptionsSchema<SinkOptions> = {
  splitEdges: {
    type: 'boolean',
    default: true,
    tune: [true, false],
    description: 'Split critical edges to sink onto them (-machine-sink-split)',
  },
  fold: {
    type: 'boolean',
    default: true,
    tune: [true, false],
    description:
      'Fold instructions into addresses and copies, on targets that can (-TARGET-enable-sink-fold)',
  },
  useFrequencies: {
    type: 'boolean',
    default: true,
    tune: [true, false],
    description: 'Order successors by frequency, not by cycle depth (-machine-sink-bfi)',
  },
  splitProbabilityThreshold: {
    type: 'integer',
    minimum: 0,
    maximum: 100,
    default: 40,
    tune: [0, 40, 100],
    description:
      'Split for one cheap instruction if the edge is taken at most this percentage of the time (-machine-sink-split-probability-threshold)',
  },
  loadInstrsThreshold: {
    type: 'integer',
    minimum: 0,
    default: 2000,
    description:
      'Do not sink a load past a block with more instructions (-machine-sink-load-instrs-threshold)',
  },
  loadBlocksThreshold: {
    type: 'integer',
    minimum: 0,
    default: 20,
    description: 'Do not sink a load past more blocks (-machine-sink-load-blocks-threshold)',
  },
  sinkIntoCycles: {
    type: 'boolean',
    default: false,
    tune: [true, false],
    description: 'Recompute invariant values inside cycles to avoid spills (-sink-insts-to-avoid-spills)',
  },
  cycleLimit: {
    type: 'integer',
    minimum: 0,
    default: 50,
    description:
      'The most instructions to look at for copies to sink into a cycle (-machine-sink-cycle-limit)',
  },
};

/** A legal move of one instruction. */
export interface SinkMove {
  readonly instr: Instr;
  readonly from: Block;
  readonly to: Block;
}

/** A legal fold of one instruction into all its users: loads, stores and copies to physical registers. */
export interface SinkFold {
  readonly instr: Instr;
  readonly users: readonly Instr[];
}

export const decisions = {
  sink: yesOrNo<SinkMove>('Whether to move an instruction down to a block that dominates its uses'),
  'successor-order': ordering<Block, Omit<SinkMove, 'to'>>(
    'The order in which to try the blocks that it could move to',
  ),
  'split-edge': yesOrNo<SinkMove>(
    'Whether to put a new block on an edge so that the instruction can move there',
  ),
  fold: yesOrNo<SinkFold>('Whether to remove an instruction by having each of its users do its work'),
  'sink-into-cycle': yesOrNo<SinkMove>('Whether to recompute a value in a cycle, with `sinkIntoCycles`'),
};

export const statistics = {
  NumSunk: 'instructions sunk',
  NumCycleSunk: 'instructions sunk into a cycle',
  NumSplit: 'critical edges split',
  NumFolded: 'instructions folded into their users',
  NumCoalesces: 'copies coalesced',
};

export type SinkContext = PassContext<SinkOptions, typeof decisions, keyof typeof statistics>;
