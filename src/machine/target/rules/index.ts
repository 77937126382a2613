import { type BranchRules, cautiousBranchRules } from './branches';
import { type CallRules, noCallRules } from './calls';
import { type CheckingRules, plainCheckingRules } from './checking';
import { type CopyRules, defaultCopyRules } from './copies';
import { type FoldingRules, noFoldingRules } from './folding';
import { type FrameLoweringRules, noFrameLowering } from './frame-lowering';
import { cautiousFrameRules, type FrameRules } from './frames';
import { type InstrRules, tableInstrRules } from './instrs';
import { type LaneRules, noLaneRules } from './lanes';
import { type MeaningRules, opaqueMeaningRules } from './meaning';
import { type RegisterRules, tableRegisterRules } from './registers';
import { noRestartRules, type RestartRules } from './restarts';
import { type SchedulingRules, tableSchedulingRules } from './scheduling';
import { defaultSinkingRules, type SinkingRules } from './sinking';
import { type SizeRules, tableSizeRules } from './sizes';

/** The behaviour that tables cannot hold, by subject. */
export interface TargetRules {
  readonly branches: BranchRules;
  readonly registers: RegisterRules;
  readonly instrs: InstrRules;
  readonly calls: CallRules;
  readonly frames: FrameRules;
  readonly frameLowering: FrameLoweringRules;
  readonly sinking: SinkingRules;
  readonly copies: CopyRules;
  readonly folding: FoldingRules;
  readonly scheduling: SchedulingRules;
  readonly lanes: LaneRules;
  readonly meaning: MeaningRules;
  readonly checking: CheckingRules;
  readonly sizes: SizeRules;
  readonly restarts: RestartRules;
}

/** What a target gets for each rule that it leaves out: the tables' answer, or the safe one. */
export const defaultRules: TargetRules = {
  branches: cautiousBranchRules,
  registers: tableRegisterRules,
  instrs: tableInstrRules,
  calls: noCallRules,
  frames: cautiousFrameRules,
  frameLowering: noFrameLowering,
  sinking: defaultSinkingRules,
  copies: defaultCopyRules,
  folding: noFoldingRules,
  scheduling: tableSchedulingRules,
  lanes: noLaneRules,
  meaning: opaqueMeaningRules,
  checking: plainCheckingRules,
  sizes: tableSizeRules,
  restarts: noRestartRules,
};
