// What every run does around its files: the hooks, the depfile and the reporters.

import { PluginError } from '../pipeline/plugin-error';
import type { FileReport, RunReport } from '../pipeline/report';
import { describeError, LocatedError, UsageError } from '../support/errors';
import { identity, STANDARD_STREAM } from '../support/links';
import { writeOutput } from './files';
import { callReporters } from './reporters';
import type { Session } from './session';

/** One file to work on. With no output, the result is only reported. */
export interface Job {
  readonly input: string;
  readonly output: string | undefined;
}

export function refuseOverwrite(input: string, output: string): void {
  if (input !== STANDARD_STREAM && identity(input) === identity(output))
    throw new UsageError(`'${output}' is the input; name another file with -o`);
}

export function checkDepfile(depfile: string | undefined, jobs: readonly Job[]): void {
  if (depfile === undefined) return;
  if (jobs.some(({ output }) => output === undefined || output === STANDARD_STREAM))
    throw new UsageError('a depfile needs an output file to name; give -o or --out-dir');
  if (jobs.some(({ input, output = input }) => [input, output].map(identity).includes(identity(depfile))))
    throw new UsageError(`the depfile '${depfile}' is an input or an output`);
}

/** Calls `perform` on each job, between the hooks of a run. A job for which it throws has failed. */
export async function runJobs(
  session: Session,
  jobs: readonly Job[],
  perform: (job: Job) => Promise<FileReport>,
): Promise<RunReport> {
  const { hooks } = session.pipeline;
  const start = Date.now();
  await hooks.beforeRun.promise({ inputs: jobs.map((job) => job.input) });
  const files = [];
  for (const job of jobs) {
    let file: FileReport;
    const failed = (error: unknown) => ({ ...job, error: describeFailure(job.input, error), functions: [] });
    try {
      hooks.beforeFile.call({ input: job.input });
      file = await perform(job);
    } catch (error) {
      file = failed(error);
    }
    try {
      hooks.afterFile.call(file);
    } catch (error) {
      file = file.error ? file : failed(error);
    }
    files.push(file);
  }
  return reportOf(session, files, start);
}

/** For a command with one file. A missing LLVM, a wrong flag or a misplaced pass is no fault of that file, and is thrown. */
export async function runOnlyJob(
  session: Session,
  job: Job,
  perform: () => Promise<Omit<FileReport, keyof Job>>,
): Promise<RunReport> {
  let misuse: UsageError | undefined;
  const report = await runJobs(session, [job], async () => {
    try {
      return { ...job, ...(await perform()) };
    } catch (error) {
      if (error instanceof UsageError) misuse = error;
      throw error;
    }
  });
  if (misuse) throw misuse;
  return report;
}

/** `start` is when the run began. */
export function reportOf(
  { pipeline, config }: Session,
  files: readonly FileReport[],
  start: number,
): RunReport {
  const statistics = Object.fromEntries(
    pipeline.passes.all.map((pass) => [pass.name, pass.statistics ?? {}]),
  );
  const { tuning } = config;
  return { files, statistics, milliseconds: Date.now() - start, ...(tuning && { tuning }) };
}

/** Tells plugins, the build system and reporters about a whole run. */
export async function finishRun(session: Session, report: RunReport): Promise<void> {
  await session.pipeline.hooks.afterRun.promise(report);
  const { depfile, origin } = session.config;
  if (depfile !== undefined) {
    const { printDepfile } = await import('./depfile');
    await writeOutput(depfile, Buffer.from(printDepfile(report.files, origin?.scripts.files ?? [])));
  }
  await callReporters(session, report);
}

export function describeFailure(input: string, error: unknown): string {
  if (error instanceof LocatedError || (error instanceof PluginError && error.subject)) return error.format();
  return `${input}: error: ${describeError(error)}`;
}
