// The public API. Built-in plugins import this and nothing else from src/.

// Brings in the built-in passes' names, options and decisions.
export type * from '../plugins/types';
// Analyses
export { aliasing } from './analysis/aliasing';
export { type Cycle, type CycleForest, cycles } from './analysis/cycles';
export type { Definition } from './analysis/data-flow/definitions';
export { type DataFlowGraph, dataFlow, type ReachingDefinitions } from './analysis/data-flow/graph';
export { type DominatorTree, dominators, postDominators } from './analysis/dominators';
export { type FrameBlocks, frameBlocks } from './analysis/frame-blocks';
export { frequencies } from './analysis/frequencies';
export { clobberedUnits, LiveUnits, liveParts } from './analysis/live-units';
export { conflictsWithPrologue, isStableUse } from './analysis/motion';
export { depthFirst, orderBlocks, reversePostorder } from './analysis/order';
export { physicalRegisters } from './analysis/physical-registers';
export { pressure } from './analysis/pressure';
export { bytesOf } from './analysis/sizes';
export * from './analysis/unwinding';
export { type Problem, verify } from './analysis/verify';
export { type Web, type WebCopy, Webs } from './analysis/webs';
// Configuring and running
export type { FunctionCheck } from './check/files';
export { type Config, defineConfig } from './config/config';
export type { IrBlock } from './ir/code/block';
// LLVM IR
export * from './ir/code/edits';
export type { IrInstr, IrOperand } from './ir/code/instr';
export type { IrRoutine } from './ir/code/routine';
export { closingBracket, splitOutside, unquote } from './ir/syntax';
export type { CompileOptions } from './llvm/compile';
// The model
export { type Analysis, defineAnalysis } from './mir/analysis';
export type { Block, LiveIn } from './mir/block';
export type { MachineFunction } from './mir/function';
export type { YamlRecord } from './mir/header';
export { Instr } from './mir/instr';
export { MemoryFlag, MemoryOperand } from './mir/memory-operand';
export {
  blockOperand,
  defOf,
  immediate,
  isSameOperand,
  type Operand,
  RegisterFlag,
  type RegisterOperand,
  useOf,
  valueOperand,
} from './mir/operand';
export type { Register, VirtualRegister } from './mir/register';
export { possibleStages, type Stage } from './mir/stage';
// Plugins
export type { AnalysisDefinition, ConfigurableTarget } from './pipeline/additions';
export { choice, type DecisionDefinition, ordering, quantity, yesOrNo } from './pipeline/decision';
export type { DecisionContext, Facts } from './pipeline/facts';
export type { AnyFunction, DecisionEvent, Hooks } from './pipeline/hooks';
export type { OptionsSchema } from './pipeline/options';
export {
  definePass,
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
export type * from './pipeline/report';
export { check, compile, loadConfig, run, type TransformResult, transform, tune } from './run/api';
// Support
export { BitSet } from './support/bit-set';
export { getOrCreate } from './support/collections';
export { MirpipeError, SourceError, UsageError } from './support/errors';
export { seededRandom } from './support/random';
// Targets
export { type AccessRange, disjointRanges } from './target/accesses';
export { conventionOf, hasSwiftError, preservedBy } from './target/conventions';
export { needsFramePointer, realignsStack, reservesFramePointer } from './target/frame-pointer';
export { inferredRegisterRules } from './target/inferred-registers';
export { type Opcode, Trait } from './target/opcode';
export { type OrdinaryBranches, opposites, ordinaryBranches } from './target/ordinary-branches';
export { readTables } from './target/read-tables';
export type { PhysicalRegister, RegisterClass, RegisterMask, SubRegisterIndex } from './target/registers';
export * from './target/rules';
export type { Subtarget, SubtargetSpec } from './target/subtarget';
export type { Tables } from './target/tables';
export type { Target, TargetDefinition, TargetDescription } from './target/target';
// Edits
export { fitBranchesToLayout, retarget, setExit } from './transform/branches';
export { pooledConstant } from './transform/constant-pool';
export * from './transform/debug-values';
export { recomputeLiveIns, recomputeLivenessFlags } from './transform/liveness';
export * from './transform/merging';
export { laterUse, plainCopy } from './transform/operands';
export * from './transform/phis';
export * from './transform/renaming';
export { repairSsa } from './transform/repair-ssa';
export { splitEdge } from './transform/split-edge';
// Tuning
export type { TunedFileReport, TuneOptions, TuneProgress, TuneReport } from './tune/options';
