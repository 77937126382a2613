import { estimateCost } from '../analysis/cost';
import { refuseUndefinedReads } from '../analysis/undefined-reads';
import type { IrModule } from '../ir/module';
import { type FunctionDocument, MirFile } from '../mir/file';
import { printAdditions } from '../mir/print/additions';
import { printFunction } from '../mir/print/function';
import { describeStages } from '../pipeline/machine-subject';
import { type Pass, stopFlagOf } from '../pipeline/pass';
import type { FunctionReport, Measurements } from '../pipeline/report';
import { tuneOptimizerFor } from '../support/optimizer';
import type { Source } from '../support/source';
import { openReader } from './reader';
import { findLostState } from './restarts';
import { demanglerFor, isChosen, nameFunction } from './selection';
import type { Session } from './session';
import { inSlices } from './slices';

export interface TransformedSource {
  /** The output, in pieces that mostly share the source's memory. */
  readonly chunks: Buffer[];
  readonly functions: FunctionReport[];
  readonly measurements?: Measurements;
}

export interface FunctionResult {
  /** The function's whole document. */
  readonly chunks: readonly Buffer[];
  readonly report: FunctionReport;
}

/** Runs the passes on one function, as seen through `ir`: by default the file's own module. */
export type FunctionTransform = ((document: FunctionDocument, ir?: IrModule) => FunctionResult) & {
  /** Only checks what the function refers to in the rest of the file, if the file gets such checks. */
  readonly validate?: (document: FunctionDocument) => void;
};

/** Gets the result for each of a file's functions, in order: from `transform`, a cache or another thread. */
export type Strategy = (file: MirFile, transform: FunctionTransform) => Promise<FunctionResult[]>;

/** One after the other, so that only one function's model is alive at a time. */
export const inTurn: Strategy = async (file, transform) => {
  const results: FunctionResult[] = [];
  await inSlices(() => {
    const document = file.functions[results.length];
    if (document) results.push(transform(document));
    return document !== undefined;
  });
  return results;
};

/** Runs the session's passes on a file. With `drives` false, its functions are only read and written. */
export async function transformSource(
  session: Session,
  source: Source,
  strategy: Strategy = inTurn,
  drives = true,
): Promise<TransformedSource> {
  const file = new MirFile(source);
  const results = await strategy(file, await prepareTransform(session, file, drives));
  const chunks = source.splice([
    ...printAdditions(
      file,
      results.map(({ report }) => report.additions),
    ),
    ...file.functions.map(({ start, end }, index) => ({ start, end, ...results[index] })),
  ]);
  // Lines are added last, since a cached result stays good when the functions above it grow.
  const wantsLines = session.driver.settings.details.has('remarks');
  const all = results.map(({ report }, index) =>
    wantsLines ? { ...report, line: source.lineOf(file.functions[index].start) } : report,
  );
  checkStages(session, file, all);
  const functions = all.filter((fn) => isChosen(session, fn));
  if (!session.driver.settings.details.has('measurements')) return { chunks, functions };
  const costs = functions.map(({ name, cost }) => ({ name, cost }));
  return { chunks, functions, measurements: { baseline: 'input', functions: costs } };
}

export async function prepareTransform(
  session: Session,
  file: MirFile,
  drives = true,
): Promise<FunctionTransform> {
  const { reprint, verify } = session.config;
  const runsPasses = session.driver.settings.steps.length > 0;
  const isThorough = Boolean(reprint || verify);
  const { read, validates } = await openReader(session, file, {
    runsPasses,
    needsTarget: runsPasses,
    isThorough,
  });
  const isMeasured = session.driver.settings.details.has('measurements');
  tuneOptimizerFor(file.source);
  const demangle = demanglerFor(() => file.functions.map(({ name }) => name));
  const transform: FunctionTransform = (document, module) => {
    const fn = read(document, module);
    const names = nameFunction(session, fn.name, demangle);
    const baseline = isMeasured ? estimateCost(fn) : 0;
    if (drives && names && runsPasses) refuseUndefinedReads(fn);
    const passes = drives && names && fn.blocks.length > 0 ? session.driver.run(fn) : [];
    const damage = findLostState(fn);
    const cost = isMeasured && { cost: { baseline, result: estimateCost(fn) } };
    const additions = fn.moduleEdits?.lines.size ? { additions: [...fn.moduleEdits.lines] } : undefined;
    const report: FunctionReport = {
      name: fn.name,
      ...names,
      ...(damage && { damage }),
      ...cost,
      ...additions,
      passes,
    };
    return { report, chunks: printFunction(fn, session.config) };
  };
  return Object.assign(transform, { validate: validates ? read : undefined });
}

/** A pass that the user named must suit at least one of the file's functions, and a required one all. */
function checkStages({ driver }: Session, file: MirFile, functions: FunctionReport[]): void {
  for (const { pass, isNamed } of driver.settings.steps) {
    if (pass.isMandatory || (isNamed && pass.isRequired)) refuseSkipped(pass, file, functions);
    if (!isNamed) continue;
    const reports = functions.flatMap((fn) => fn.passes.filter((report) => report.pass === pass.name));
    if (reports.length === 0 || !reports.every((report) => report.isAtWrongStage)) continue;
    const commands = Object.values(pass.stages).map((place) => `'llc ${stopFlagOf(place)}'`);
    const advice =
      commands.length > 0 ? `write the file with ${commands.join(' or ')}` : 'give it a .ll file';
    file.functions[0]
      .openHeader()
      .fail('name', `pass '${pass.name}' needs functions that are ${describeStages(pass)}; ${advice}`);
  }
}

function refuseSkipped(pass: Pass, file: MirFile, functions: FunctionReport[]): void {
  for (const [index, { name, passes }] of functions.entries()) {
    const report = passes.find(
      (other) => other.pass === pass.name && other.skipped && (pass.isMandatory || !other.isAtWrongStage),
    );
    if (report)
      file.functions[index]
        .openHeader()
        .fail('name', `pass '${pass.name}' cannot run on '${name}': ${report.skipped}`);
  }
}
