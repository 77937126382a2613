// What a plugin imports from `mirpipe`. The package's entry, src/api/index.ts, adds the commands to it.

export { type Config, defineConfig } from './config/config';

// Plugins, passes, decisions and reports

export type { AnalysisDefinition, ConfigurableTarget } from './pipeline/additions';
export { choice, type DecisionDefinition, ordering, quantity, yesOrNo } from './pipeline/decision';
export type { DecisionContext, Facts } from './pipeline/facts';
export type { AnyFunction, DecisionEvent, Hooks } from './pipeline/hooks';
export type { Eviction, LiveRange, LlvmFacts, ReadyInstr } from './pipeline/llvm-decisions';
export type { OptionsSchema } from './pipeline/options';
export {
  definePass,
  type Explanation,
  type Pass,
  type PassContext,
  type Passes,
  type PassName,
  type Remark,
} from './pipeline/pass';
export type { Pipeline, Placement } from './pipeline/pipeline';
export {
  definePlugin,
  type Plugin,
  type Preset,
  type Reporter,
  type ReporterContext,
} from './pipeline/plugin';
export type {
  BlockListing,
  Comparison,
  DecisionReport,
  Divergence,
  FileReport,
  FunctionMeasurement,
  FunctionReport,
  InstrListing,
  Listing,
  Measurements,
  PassReport,
  RemarkReport,
  RunReport,
} from './pipeline/report';

// The model of MIR

export { type Analysis, defineAnalysis } from './machine/analysis';
export type { Block, LiveIn } from './machine/block';
export type { FrameFacts, FrameObject } from './machine/frame';
export type { MachineFunction } from './machine/function';
export { Instr } from './machine/instr';
export type { MemoryOperand } from './machine/memory-operand';
export {
  blockOperand,
  defOf,
  immediate,
  type Operand,
  type RegisterOperand,
  useOf,
  valueOperand,
} from './machine/operand';
export type { Register, VirtualRegister } from './machine/register';
export type { Stage } from './machine/stage';

// Building and matching instructions

export { Builder } from './build/builder';
export { mir } from './build/mir';
export { type Captures, match, type Rule, rule } from './build/rule';
export type { ModuleEdits } from './machine/additions';
export type { Code } from './machine/code';
export { definePeephole, type Peephole } from './pipeline/peephole';

// The model of IR

export type { IrBlock } from './ir/code/block';
export { addIrPhi, splitIrPredecessors } from './ir/code/edits';
export type { IrInstr, IrOperand } from './ir/code/instr';
export type { IrRoutine } from './ir/code/routine';

// Analyses

export { aliasing } from './analysis/aliasing';
export type { Constraint } from './analysis/constraints';
export { type Cycle, type CycleForest, cycles } from './analysis/cycles';
export type { Definition } from './analysis/data-flow/definitions';
export { type DataFlowGraph, dataFlow, type ReachingDefinitions } from './analysis/data-flow/graph';
export { type DominatorTree, dominators, postDominators } from './analysis/dominators';
export { Effect, hasEffect, onlyComputes } from './analysis/effects';
export { type BlockExit, exitOf } from './analysis/exits';
export { frameBlocks } from './analysis/frame-blocks';
export { frequencies } from './analysis/frequencies';
export type { Edit } from './analysis/hardening';
export { type LiveInterval, type LiveIntervals, liveIntervals } from './analysis/live-intervals';
export { LiveUnits } from './analysis/live-units';
export { pressure } from './analysis/pressure';
export type { Problem } from './analysis/verify';
export type { Web } from './analysis/webs/web';
export { type WebCopy, type WebRegion, Webs } from './analysis/webs/webs';
export { physicalRegisters } from './machine/physical-registers';

// Edits

export { retarget, setExit } from './edit/branches';
export { pooledConstant } from './edit/constant-pool';
export { forgetDebugUses, makeUndefined } from './edit/debug-values';
export { recomputeLiveIns, recomputeLivenessFlags, updateLiveness } from './edit/liveness';
export { addIncoming, createPhi, incomingOf, removeIncoming, replaceIncoming, valueFrom } from './edit/phis';
export { repairSsa } from './edit/repair-ssa';
export { splitEdge } from './edit/split-edge';

// Describing a target

export { type AccessRange, disjointRanges } from './machine/target/accesses';
export { conventionOf, preservedBy } from './machine/target/conventions';
export { needsFramePointer, realignsStack, reservesFramePointer } from './machine/target/frame-pointer';
export { inferredRegisterRules } from './machine/target/inferred-registers';
export type { Opcode } from './machine/target/opcode';
export { opposites, ordinaryBranches } from './machine/target/ordinary-branches';
export { readTables } from './machine/target/read-tables';
export type {
  PhysicalRegister,
  RegisterClass,
  RegisterMask,
  SubRegisterIndex,
} from './machine/target/registers';
export type { Subtarget, SubtargetSpec } from './machine/target/subtarget';
export type { Tables } from './machine/target/tables';
export type { Target, TargetDefinition, TargetDescription } from './machine/target/target';

// A target's rules

export type { TargetRules } from './machine/target/rules';
export type { BranchRules, Condition, Exit } from './machine/target/rules/branches';
export type { CallingConvention, CallRules } from './machine/target/rules/calls';
export type { CopiedPart, CopyRules, SimplerForm } from './machine/target/rules/copies';
export type { AddressFold, FoldingRules } from './machine/target/rules/folding';
export type {
  ExtraPush,
  FrameBlocks,
  FrameBuilder,
  FrameLoweringRules,
  FrameNeeds,
  FramePlan,
  SavedRegister,
  Scavenge,
  StackPlace,
} from './machine/target/rules/frame-lowering';
export type { BlockEnd, FrameRules, GeneralRegisters } from './machine/target/rules/frames';
export type { Copy, InstrRules } from './machine/target/rules/instrs';
export type { LaneRules } from './machine/target/rules/lanes';
export type { Formula, MeaningRules, Operation, Shortcut, Transfer } from './machine/target/rules/meaning';
export type { RegisterRules } from './machine/target/rules/registers';
export type { LostState, RestartRules } from './machine/target/rules/restarts';
export type { SchedulingRules } from './machine/target/rules/scheduling';
export type { SinkingRules } from './machine/target/rules/sinking';
export type { Assignment, BranchForm, SizeRules } from './machine/target/rules/sizes';

// Errors

export { MirpipeError, SourceError, UsageError } from './support/errors';
