import type { Config } from '../config/config';
import { withDefaults } from '../pipeline/options';
import { blame, PluginError } from '../pipeline/plugin-error';
import type { FileReport, FunctionReport, RunReport } from '../pipeline/report';
import { MirpipeError, messageOf, SourceError } from '../support/errors';
import { Source } from '../support/source';
import { readSource, writeOutput } from './files';
import { type Job, planJobs } from './jobs';
import { openSession, type Session } from './session';
import { transformSource } from './transform';

/** Does what `mirpipe run` does. A file that fails has an `error` in the report; the others still finish. */
export async function run(config: Config): Promise<RunReport> {
  const session = await openSession(config);
  const jobs = await planJobs(config);
  const { hooks, passes } = session.pipeline;
  const start = Date.now();
  await hooks.beforeRun.promise({ inputs: jobs.map((job) => job.input) });
  const files = [];
  for (const job of jobs) {
    hooks.beforeFile.call({ input: job.input });
    const file = await runJob(session, job);
    hooks.afterFile.call(file);
    files.push(file);
  }
  const statistics = Object.fromEntries(passes.all.map((pass) => [pass.name, pass.statistics ?? {}]));
  const report = { files, statistics, milliseconds: Date.now() - start };
  await hooks.afterRun.promise(report);
  await callReporters(session, report);
  return report;
}

export interface TransformResult {
  readonly text: string;
  readonly functions: readonly FunctionReport[];
}

/** Runs passes on MIR held in memory. It touches no file, and throws if the MIR is malformed. */
export async function transform(
  text: string,
  config: Config = {},
  path = '<input>',
): Promise<TransformResult> {
  const { chunks, functions } = await transformSource(
    await openSession(config),
    new Source(path, Buffer.from(text)),
  );
  return { text: Buffer.concat(chunks).toString(), functions };
}

async function runJob(session: Session, { input, output }: Job): Promise<FileReport> {
  try {
    const { chunks, functions } = await transformSource(session, await readSource(input));
    if (output !== undefined) await writeOutput(output, Buffer.concat(chunks));
    return { input, output, error: undefined, functions };
  } catch (error) {
    return { input, output, error: describeFailure(input, error), functions: [] };
  }
}

function describeFailure(input: string, error: unknown): string {
  if (error instanceof SourceError || (error instanceof PluginError && error.subject)) return error.format();
  return `${input}: error: ${error instanceof MirpipeError ? '' : 'internal error: '}${messageOf(error)}`;
}

async function callReporters({ pipeline, reporters, options }: Session, report: RunReport): Promise<void> {
  for (const reporter of reporters) {
    try {
      await reporter.report(report, {
        options: withDefaults(reporter, options[reporter.name]),
        log: (text) => process.stderr.write(`${text}\n`),
        hasColors: process.stderr.isTTY === true && process.stderr.hasColors(),
      });
    } catch (error) {
      blame(pipeline.ownerOf(reporter)?.name ?? reporter.name, `reporter '${reporter.name}'`, error);
    }
  }
}
