import type { Analysis } from '../machine/analysis';
import type { MachineFunction } from '../machine/function';
import type { TargetDefinition } from '../machine/target/target';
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
