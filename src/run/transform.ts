import { type FunctionDocument, MirFile } from '../mir/file';
import { printFunction } from '../mir/print/function';
import { readFunction } from '../mir/read/function';
import { describeStages, isWrongStage } from '../pipeline/driver';
import type { FunctionReport } from '../pipeline/report';
import type { Source } from '../support/source';
import type { Session } from './session';
import type { TargetSelector } from './targets';

export interface TransformedSource {
  /** The output, in pieces that mostly share the source's memory. */
  readonly chunks: Buffer[];
  readonly functions: FunctionReport[];
}

/** Long enough to cost nothing, short enough that a spinner turns and Ctrl-C is heard. */
const BUSY_MILLISECONDS = 80;

/** Runs the session's passes on a file. Only one function's model is alive at a time. */
export async function transformSource(session: Session, source: Source): Promise<TransformedSource> {
  const file = new MirFile(source);
  const selectTarget = await session.targets.forFile(file);
  const chunks: Buffer[] = [];
  const functions: FunctionReport[] = [];
  let position = 0;
  let lastPause = Date.now();
  for (const document of file.functions) {
    const result = transformFunction(session, file, document, selectTarget);
    chunks.push(source.bytes.subarray(position, document.start));
    for (const chunk of result.chunks) chunks.push(chunk);
    functions.push(result.report);
    position = document.end;
    if (Date.now() - lastPause > BUSY_MILLISECONDS) {
      await new Promise(setImmediate);
      lastPause = Date.now();
    }
  }
  chunks.push(source.bytes.subarray(position));
  checkStages(session, file, functions);
  return { chunks, functions };
}

function transformFunction(
  session: Session,
  file: MirFile,
  document: FunctionDocument,
  selectTarget: TargetSelector,
) {
  const ir = file.ir?.findFunction(document.name);
  const fn = readFunction(document, selectTarget(ir), ir);
  const report: FunctionReport = {
    name: fn.name,
    passes: fn.blocks.length > 0 ? session.driver.run(fn) : [],
  };
  return { report, chunks: printFunction(fn, session.config) };
}

/** A pass that the user named must suit at least one of the file's functions. */
function checkStages({ driver }: Session, file: MirFile, functions: FunctionReport[]): void {
  for (const { pass } of driver.settings.steps.filter((step) => step.isNamed)) {
    const reports = functions.flatMap((fn) => fn.passes.filter((report) => report.pass === pass.name));
    if (reports.length === 0 || !reports.every(isWrongStage)) continue;
    const commands = Object.values(pass.stages).map((point) => `'llc -stop-before=${point}'`);
    file.functions[0]
      .openHeader()
      .fail(
        'name',
        `pass '${pass.name}' needs functions that are ${describeStages(pass)}; write the file with ${commands.join(' or ')}`,
      );
  }
}
