import type { Stage } from '../machine/stage';
import type { Target } from '../machine/target/target';
import type { OptionsSchema, OptionValues } from './options';
import type { Pipeline } from './pipeline';
import type { RunReport } from './report';

export interface Plugin<Options = object> {
  readonly name: string;
  readonly options?: OptionsSchema<Options>;
  /**
   * Promises that what the plugin does with a function depends on that function alone, and that
   * it gathers nothing across functions. Only then is work spread over threads.
   */
  readonly isStateless?: boolean;
  apply(pipeline: Pipeline, options: Options): void;
}

export function definePlugin<Options>(plugin: Plugin<Options>): Plugin<Options> {
  return plugin;
}

/** A named choice of passes, with the options and heuristics that go with it. */
export interface Preset {
  readonly name: string;
  readonly description: string;
  /** The passes to run at each stage, in order. */
  readonly passes: { readonly [Key in Stage | 'ir']?: readonly string[] };
  /**
   * Optional passes, which `mirpipe tune` may add, ahead of the others of their stage. They run only on the
   * functions whose tuning asks for them. One that llc has too then takes the place of llc's.
   */
  readonly spares?: Preset['passes'];
  /** For a pass that the preset runs on some targets only, a test for those. */
  readonly onlyOn?: Readonly<Record<string, (target: Target) => boolean>>;
  /** By pass or plugin. The user's own settings win. */
  readonly options?: Readonly<Record<string, OptionValues>>;
  /** Applied only when the preset is chosen. */
  readonly plugins?: readonly Plugin[];
}

export interface Reporter<Options = object> {
  readonly name: string;
  readonly description: string;
  readonly options?: OptionsSchema<Options>;
  /** Costly parts of the report, which are left out unless a reporter asks. */
  readonly needs?: readonly ReportDetail[];
  report(run: RunReport, context: ReporterContext<Options>): void | Promise<void>;
}

/**
 * `snapshots` is each function's body around each pass that changes it, as text; `listings` is that as data.
 * `measurements` are sizes and costs, for which `compile` runs llc once more. `decisions` has LLVM ask its own too.
 */
export type ReportDetail = 'snapshots' | 'listings' | 'remarks' | 'measurements' | 'decisions';

export interface ReporterContext<Options> {
  readonly options: Readonly<Options>;
  /** Shows lines to the user. They go to standard error, since standard output may carry MIR. */
  log(text: string): void;
  /** Replaces a file in one step, making its folder. `-` is standard output. */
  write(file: string, text: string): Promise<void>;
  /** Whether `log` shows colours. */
  readonly hasColors: boolean;
}
