import { Compilation } from '../compile/compilation';
import { openIr } from '../compile/ir-input';
import { joinReports } from '../compile/module';
import type { Tracing } from '../compile/recording';
import { findLlvm } from '../llvm/installation';
import { runLlc } from '../llvm/llc';
import { Driver } from '../pipeline/driver';
import type { FileReport, RunReport } from '../pipeline/report';
import { readSource } from '../session/files';
import { describeFailure, finishRun, runOnlyJob } from '../session/jobs';
import { refuseUnmatched } from '../session/selection';
import { type Session, withoutPasses } from '../session/session';
import { getOrCreate } from '../support/collections';
import { UsageError } from '../support/errors';
import type { Source } from '../support/source';
import type { History } from './against';

/** A second compiler, which runs none of the session's passes. */
export interface Against {
  /** By default the same one. */
  readonly llc?: string;
  /** They take the place of the session's flags of the same names. */
  readonly flags: readonly string[];
}

type Outcome = Pick<FileReport, 'functions' | 'warnings' | 'error'>;

export async function traceInSession(given: Session, input: string, against?: Against): Promise<RunReport> {
  const { settings } = given.driver;
  const details = new Set([...settings.details, 'listings' as const]);
  if (details.has('measurements'))
    throw new UsageError("a trace has no measurements; use 'compile' for those");
  const session = { ...given, driver: new Driver(given.pipeline, { ...settings, details }) };
  const run = await runOnlyJob(session, { input, output: undefined }, async () => {
    const source = await readSource(input);
    return against ? compare(session, source, against) : traceFile(session, source);
  });
  const report = { ...run, isTrace: true as const };
  refuseUnmatched(session, report);
  await finishRun(session, report);
  return report;
}

async function traceFile(session: Session, source: Source, observe?: Tracing['observe']): Promise<Outcome> {
  const { llc, check } = session.config;
  // LLVM prints its own instructions, so by itself it need not be the one that a target's tables came from.
  const llvm = llc === undefined ? undefined : await findLlvm({ llc });
  const input = await openIr(session, source, 'null', undefined, llvm);
  const prepareCheck = check ? (await import('./check')).prepareCheck : undefined;
  const compilation = new Compilation(input.session, source.path, { tracing: { prepareCheck, observe } });
  const outcome = await runLlc(input, compilation).then(
    ({ warnings }) => ({ warnings, error: undefined }),
    (error) => {
      // What led up to a crash is the part of a trace that is most wanted.
      if (error instanceof UsageError || compilation.functions.length === 0) throw error;
      return { error: describeFailure(source.path, error) };
    },
  );
  return { ...outcome, functions: joinReports(input.reports, compilation.functions) };
}

async function compare(session: Session, source: Source, { llc, flags }: Against): Promise<Outcome> {
  const { config } = session;
  const replaced = new Set(flags.map(nameOfFlag));
  const llcFlags = [...(config.llcFlags ?? []).filter((flag) => !replaced.has(nameOfFlag(flag))), ...flags];
  const stated = (name: 'mtriple' | 'mcpu' | 'mattr') => (replaced.has(name) ? undefined : config[name]);
  const machine = { mtriple: stated('mtriple'), mcpu: stated('mcpu'), mattr: stated('mattr') };
  const alone = {
    ...withoutPasses(session),
    config: { ...config, ...machine, llc: llc ?? config.llc, llcFlags, check: false },
  };
  const record = async (side: Session) => {
    const histories = new Map<string, History>();
    const outcome = await traceFile(side, source, (name, pass, listing) => {
      getOrCreate(histories, name, () => []).push({ pass, listing });
    });
    return { ...outcome, historyOf: (name: string) => histories.get(name) ?? [] };
  };
  const [traced, other, { findDivergence }] = await Promise.all([
    record(session),
    record(alone),
    import('./against'),
  ]);
  const error = traced.error ?? other.error;
  if (error) return { functions: traced.functions, error };
  const names = new Set(traced.functions.map(({ name }) => name));
  const onlyThere = other.functions
    .filter(({ name }) => !names.has(name))
    .map((fn) => ({ ...fn, passes: [] }));
  const functions = [...traced.functions, ...onlyThere].map((fn) => ({
    ...fn,
    divergence: findDivergence(traced.historyOf(fn.name), other.historyOf(fn.name)),
  }));
  return { functions, error: undefined, warnings: [...(traced.warnings ?? []), ...(other.warnings ?? [])] };
}

/** llc refuses some flags twice. */
function nameOfFlag(flag: string): string {
  return flag.replace(/^--?|=.*/gs, '').replace(/^O\d$/, 'O');
}
