import type { Config } from '../../config/config';
import { UsageError } from '../../support/errors';
import type { Objective } from '../../tuning-file/format';

export const DEFAULT_TUNING_FILE = 'mirpipe.tuning.json';
export const DEFAULT_SECONDS = 60;

/** `input` names the files of IR, and `tuning` the file to write: by default `mirpipe.tuning.json`. */
export interface TuneOptions
  extends Omit<Config, 'output' | 'outDir' | 'depfile' | 'reporters' | 'keepTemps'> {
  /** In place of `input`: a command and its arguments. It is run once, and whatever it compiles is tuned. */
  build?: readonly string[];
  /** What to make smaller. By default the command's number if there is one, and otherwise size. */
  objective?: Objective;
  /** A shell command that is given the object files, and prints a number. */
  command?: string;
  /** The most time to take. By default 60, unless there is `trials`. */
  seconds?: number;
  /** The most trials. A search that ends by this is the same every time, with any number of `jobs`. */
  trials?: number;
  seed?: number;
  /** A file to which a line of JSON is added for every change that is tried. */
  export?: string;
  /** Ends the search early. The best so far is still confirmed and saved. */
  signal?: AbortSignal;
  onProgress?(progress: TuneProgress): void;
}

export interface TuneProgress {
  readonly phase: 'starting' | 'searching' | 'confirming';
  readonly trials: number;
  /** The objective at the start and at best so far, as the search measures it. */
  readonly before: number;
  readonly after: number;
}

export interface TuneReport {
  readonly tuning: string;
  readonly objective: Objective;
  /** The objective in real compiles, without the tuning file and with it. Absent if nothing was compiled. */
  readonly before?: number;
  readonly after?: number;
  readonly trials: number;
  /** How many changes the trials tried. */
  readonly attempts: number;
  readonly endedBy: 'time' | 'trials' | 'signal' | 'exhaustion';
  readonly files: readonly TunedFileReport[];
  /** What went wrong in each compile or command that failed, as the command line prints it. */
  readonly failures: readonly string[];
  readonly milliseconds: number;
}

export interface TunedFileReport {
  readonly input: string;
  /** Why the file could not be tuned, as the command line prints it. */
  readonly error?: string;
  /** How many functions were searched, and how many have an entry. Absent if the search ended before it came to the file. */
  readonly functions?: number;
  readonly tuned?: number;
  /** Absent with a command, whose number is for all files. */
  readonly before?: number;
  readonly after?: number;
}

/** The objective that was asked for, if any. It throws unless the options make sense. */
export function checkOptions(options: TuneOptions): Objective | undefined {
  const { build, objective, command, seconds, trials, seed, jobs } = options;
  const demand = (isMet: boolean, message: string) => {
    if (!isMet) throw new UsageError(message);
  };
  const isCount = (value: number | undefined) =>
    value === undefined || (Number.isInteger(value) && value > 0);
  demand(
    [undefined, 'size', 'cost', 'command'].includes(objective),
    "the objective must be 'size', 'cost' or 'command'",
  );
  demand(command?.trim() !== '', 'the command is empty');
  demand(
    command === undefined || (objective ?? 'command') === 'command',
    `give a command or the objective '${objective}', not both`,
  );
  demand(!build || command === undefined, 'a build can be tuned for size or cost, but not with --command');
  demand(objective !== 'command' || command !== undefined, "the objective 'command' needs --command");
  demand(seconds === undefined || seconds > 0, 'the time must be more than 0');
  demand(isCount(trials) && isCount(jobs), 'trials and jobs must be whole numbers, at least 1');
  demand(seed === undefined || Number.isSafeInteger(seed), 'the seed must be a whole number');
  return command === undefined ? objective : 'command';
}
