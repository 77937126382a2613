// `mirpipe`: what plugins import, and the commands, which need the built-in plugins.

export type * from '../../plugins/types';
export type { FunctionCheck } from '../check/files';
export type { CompileOptions } from '../compile/compile';
export type { ExecOptions, ExecReport } from '../exec/exec';
// biome-ignore lint/performance/noReExportAll: that file is itself a list of names
export * from '../index';
export type { TunedFileReport, TuneOptions, TuneProgress, TuneReport } from '../search/tune/options';
export { check, compile, exec, loadConfig, run, type TransformResult, transform, tune } from './commands';
