import type { FunctionCheck } from '../check/files';
import type { Config } from '../config/config';
import type { Compiled } from '../llvm/compilation';
import type { CompileOptions } from '../llvm/compile';
import { describeDamage } from '../llvm/hazards';
import { withDefaults } from '../pipeline/options';
import { blame, PluginError } from '../pipeline/plugin-error';
import type { FileReport, FunctionReport, RunReport } from '../pipeline/report';
import { MirpipeError, messageOf, SourceError, UsageError } from '../support/errors';
import { Source } from '../support/source';
import type { TuneOptions, TuneReport } from '../tune/options';
import { readSource, writeOutput } from './files';
import { identity, isIr, type Job, planJobs, STANDARD_STREAM, staysIr } from './jobs';
import { openSession, type Session } from './session';
import { countWorkers } from './threads';
import { type FunctionResult, type Strategy, transformSource } from './transform';

/** Loads a configuration file, by default the nearest, with its plugins. */
export async function loadConfig(file?: string): Promise<Config> {
  return (await (await import('../config/load')).loadConfig(file)).config;
}

/** Does what `mirpipe run` does. A file that fails has an `error` in the report; the others still finish. */
export async function run(config: Config): Promise<RunReport> {
  return runSession(await openSession(config));
}

/** Does what `mirpipe compile` does. If it fails, the report's one file has an `error`. */
export async function compile(options: CompileOptions): Promise<RunReport> {
  return (await import('../llvm/compile')).compileInSession(await openSession(options), options);
}

/** Does what `mirpipe tune` does. A file that fails has an `error` in the report; the others are still tuned. */
export async function tune(options: TuneOptions): Promise<TuneReport> {
  return (await import('../tune/tune')).tune(options);
}

export async function runSession(session: Session): Promise<RunReport> {
  const jobs = await planJobs(session);
  const workerCount = countWorkers(session, jobs);
  const pool = workerCount > 0 ? new (await import('./pool')).Pool(session, jobs, workerCount) : undefined;
  try {
    const report = await runJobs(session, jobs, async (job) =>
      runJob(session, job, await (pool?.take(job) ?? readSource(job.input)), pool?.strategy),
    );
    await finishRun(session, report);
    return report;
  } finally {
    await pool?.close();
  }
}

/** Calls `perform` on each job, between the hooks of a run. A job for which it throws has failed. */
export async function runJobs(
  { pipeline, config }: Session,
  jobs: readonly Job[],
  perform: (job: Job) => Promise<FileReport>,
): Promise<RunReport> {
  const { hooks, passes } = pipeline;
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
  const statistics = Object.fromEntries(passes.all.map((pass) => [pass.name, pass.statistics ?? {}]));
  const { tuning } = config;
  return { files, statistics, milliseconds: Date.now() - start, ...(tuning && { tuning }) };
}

export async function runJob(
  session: Session,
  job: Job,
  source: Source,
  strategy?: Strategy,
  observeIr?: (results: FunctionResult[]) => void,
): Promise<FileReport> {
  const {
    chunks,
    warnings = [],
    ...outcome
  }: Compiled = isWorkOnIr(session, source, job.output)
    ? await transformIr(session, source, observeIr)
    : isIr(job.input)
      ? await (await import('../llvm/compile')).compileToMir(session, source, strategy)
      : await transformSource(session, source, strategy);
  if (job.output !== undefined) await writeOutput(job.output, chunks);
  const allWarnings = [...warnings, ...describeDamage(job.input, outcome.functions)];
  return { ...job, error: undefined, ...outcome, ...(allWarnings.length > 0 && { warnings: allWarnings }) };
}

/** Standard input and text in memory have no extension, so they are IR unless they look like MIR. */
function isWorkOnIr(session: Session, { path, text }: Source, output?: string): boolean {
  if (!staysIr(session, output)) return false;
  return isIr(path) || (!path.endsWith('.mir') && !/^(?:---|body:\s+\|)/m.test(text));
}

const transformIr: typeof import('./transform-ir').transformIr = async (...task) =>
  (await import('./transform-ir')).transformIr(...task);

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

export interface TransformResult {
  readonly text: string;
  readonly functions: readonly FunctionReport[];
}

/** Does what `mirpipe check` does, on MIR held in memory. */
export async function check(before: string, after: string, config: Config = {}): Promise<FunctionCheck[]> {
  const { checkSources } = await import('./check');
  return checkSources(
    new Source('<before>', Buffer.from(before)),
    new Source('<after>', Buffer.from(after)),
    config,
  );
}

/** Runs passes on MIR or IR held in memory. It touches no file, and throws if the text is malformed. */
export async function transform(
  text: string,
  config: Config = {},
  path = '<input>',
): Promise<TransformResult> {
  const session = await openSession(config);
  const source = new Source(path, Buffer.from(text));
  const { chunks, functions } = await (isWorkOnIr(session, source) ? transformIr : transformSource)(
    session,
    source,
  );
  return { text: Buffer.concat(chunks).toString(), functions };
}

export function describeFailure(input: string, error: unknown): string {
  if (error instanceof SourceError || (error instanceof PluginError && error.subject)) return error.format();
  return `${input}: error: ${error instanceof MirpipeError ? '' : 'internal error: '}${messageOf(error)}`;
}

async function callReporters({ pipeline, reporters, options }: Session, report: RunReport): Promise<void> {
  for (const reporter of reporters) {
    try {
      await reporter.report(report, {
        options: withDefaults(reporter, options[reporter.name]),
        log: (text) => process.stderr.write(`${text}\n`),
        write: (file, text) => writeReport(report, file, text),
        hasColors: process.stderr.isTTY === true && process.stderr.hasColors(),
      });
    } catch (error) {
      blame(pipeline.ownerOf(reporter)?.name ?? reporter.name, `reporter '${reporter.name}'`, error);
    }
  }
}

async function writeReport({ files }: RunReport, file: string, text: string): Promise<void> {
  const taken = files.flatMap(({ input, output }) => (output === undefined ? input : [input, output]));
  const isTaken = (other: string) => identity(other) === identity(file);
  if (file === STANDARD_STREAM ? files.some(({ output }) => output === file) : taken.some(isTaken))
    throw new UsageError(`a report cannot go to '${file}', which the run's MIR also uses`);
  await writeOutput(file, Buffer.from(text));
}
