import type { Compiled } from '../llvm/compilation';
import { describeDamage } from '../llvm/hazards';
import { PluginError } from '../pipeline/plugin-error';
import type { FileReport, FunctionReport, RunReport } from '../pipeline/report';
import { describeError, SourceError } from '../support/errors';
import type { Source } from '../support/source';
import { readSource, writeOutput } from './files';
import { identity, isIr, type Job, planJobs, STANDARD_STREAM, staysIr } from './jobs';
import { callReporters } from './reporters';
import type { Session } from './session';
import { isTest, withoutComments } from './test-comments';
import { countWorkers } from './threads';
import { type FunctionResult, type Strategy, transformSource } from './transform';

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
  if (job.output !== undefined) {
    const dropsComments = !isInPlace(job) && isTest(source.text);
    await writeOutput(job.output, dropsComments ? withoutComments(chunks) : chunks);
  }
  const allWarnings = [...warnings, ...describeDamage(job.input, outcome.functions)];
  if (isPassedOver(session, outcome.functions))
    allWarnings.push(
      `${job.input}: warning: no pass of the presets is for this file's stage and target; see 'mirpipe list presets'`,
    );
  return { ...job, error: undefined, ...outcome, ...(allWarnings.length > 0 && { warnings: allWarnings }) };
}

function isInPlace({ input, output = input }: Job): boolean {
  return output !== STANDARD_STREAM && identity(input) === identity(output);
}

function isPassedOver({ driver }: Session, functions: readonly FunctionReport[]): boolean {
  const { steps } = driver.settings;
  const hasPresets = steps.length > 0 && !steps.some(({ isNamed }) => isNamed);
  return hasPresets && functions.length > 0 && functions.every(({ passes }) => passes.length === 0);
}

/** Standard input and text in memory have no extension, so they are IR unless they look like MIR. */
export function isWorkOnIr(session: Session, { path, text }: Source, output?: string): boolean {
  if (!staysIr(session, output)) return false;
  return isIr(path) || (!path.endsWith('.mir') && !/^(?:---|body:\s+\|)/m.test(text));
}

export const transformIr: typeof import('./transform-ir').transformIr = async (...task) =>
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

export function describeFailure(input: string, error: unknown): string {
  if (error instanceof SourceError || (error instanceof PluginError && error.subject)) return error.format();
  return `${input}: error: ${describeError(error)}`;
}
