import type { Compiled } from '../compile/module';
import { isBitcode } from '../ir/syntax';
import type { FileReport, FunctionReport, RunReport } from '../pipeline/report';
import { readSource, writeOutput } from '../session/files';
import type { Job } from '../session/jobs';
import { finishRun, runJobs } from '../session/jobs';
import { describeLostState } from '../session/restarts';
import { refuseUnmatched } from '../session/selection';
import type { Session } from '../session/session';
import {
  type FunctionResult,
  type Strategy,
  type TransformedSource,
  transformSource,
} from '../session/transform';
import { identity, STANDARD_STREAM } from '../support/links';
import type { Source } from '../support/source';
import { isIr, planJobs, staysIr } from './plan';
import { isTest, withoutComments } from './test-comments';

export async function runSession(session: Session): Promise<RunReport> {
  const jobs = await planJobs(session);
  const report = await runJobs(session, jobs, async (job) =>
    runJob(session, job, await readSource(job.input)),
  );
  await finishRun(session, report);
  refuseUnmatched(session, report);
  return report;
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
      ? await (await import('../compile/compile')).compileToMir(session, source, strategy)
      : await transformSource(session, source, strategy);
  if (job.output !== undefined) {
    const dropsComments = !isInPlace(job) && isTest(source.text);
    await writeOutput(job.output, dropsComments ? withoutComments(chunks) : chunks);
  }
  const allWarnings = [...warnings, ...describeLostState(job.input, outcome.functions)];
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

/** Takes bitcode too. */
export async function transformIr(
  session: Session,
  given: Source,
  observe?: (results: FunctionResult[]) => void,
): Promise<TransformedSource> {
  const source = isBitcode(given)
    ? await (await import('../compile/ir-input')).asText(session, given)
    : given;
  return (await import('../session/transform-ir')).transformIr(session, source, observe);
}
