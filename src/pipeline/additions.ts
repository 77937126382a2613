import type { Analysis } from '../mir/analysis';
import type { MachineFunction } from '../mir/function';
import type { TargetDefinition } from '../target/target';
import type { OptionsSchema } from './options';

/** What `addAnalysis` takes: an analysis that users can see in `mirpipe list` and configure. */
export interface AnalysisDefinition<Result, Options = object> extends Omit<Analysis<Result>, 'compute'> {
  readonly description: string;
  readonly options?: OptionsSchema<Options>;
  compute(fn: MachineFunction, options: Readonly<Options>): Result;
}

/** What `addTarget` takes. */
export interface ConfigurableTarget<Options = object> extends Omit<TargetDefinition, 'load'> {
  readonly options?: OptionsSchema<Options>;
  load(options: Readonly<Options>): ReturnType<TargetDefinition['load']>;
}
