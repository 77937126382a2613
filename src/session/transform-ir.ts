import { IrFile } from '../ir/code/file';
import { printRoutine } from '../ir/code/print';
import { IrSubject } from '../pipeline/ir-subject';
import { tuneOptimizerFor } from '../support/optimizer';
import { Source, type Span } from '../support/source';
import { demanglerFor, isChosen, nameFunction } from './selection';
import type { Session } from './session';
import { inSlices } from './slices';
import type { FunctionResult, TransformedSource } from './transform';

/** A smaller file is parsed and checked whole. In a larger one, which a compiler wrote, only what passes look at is. */
const THOROUGH_BYTES = 512 << 10;

/** Runs the session's passes for IR on a file of it. `observe` is given every function's result. */
export async function transformIr(
  session: Session,
  source: Source,
  observe?: (results: FunctionResult[]) => void,
): Promise<TransformedSource> {
  const { config, driver } = session;
  const { settings } = driver;
  tuneOptimizerFor(source);
  const { bytes } = source;
  const file = new IrFile(source, Boolean(config.verify) || bytes.length < THOROUGH_BYTES);
  const routines = file.routines();
  const demangle = demanglerFor(() =>
    Array.from(source.text.matchAll(/^define [^@]*@([\w$.]+)/gm), ([, name]) => name),
  );
  const results: FunctionResult[] = [];
  const edits: (Span & { chunks: Buffer[] })[] = [];
  await inSlices(() => {
    const fn = routines.next().value;
    if (!fn) return false;
    const { name, start, end } = fn;
    const line = settings.details.has('remarks') ? { line: source.lineOf(start) } : undefined;
    const names = nameFunction(session, name, demangle);
    const report = {
      name,
      ...names,
      ...line,
      passes: names ? driver.runSteps(new IrSubject(fn, source.path), settings.irSteps) : [],
    };
    const output = fn.isChanged ? Buffer.from(printRoutine(fn), 'latin1') : bytes.subarray(start, end);
    if (fn.isChanged) edits.push({ start, end, chunks: [output] });
    results.push({ report, chunks: [output] });
    return true;
  });
  observe?.(results);

  if (edits.length > 0) for (const span of file.useListOrders) edits.push({ ...span, chunks: [] });
  const chunks = source.splice(edits.sort((first, second) => first.start - second.start));
  if (edits.length > 0 && (config.verify || session.thirdParty.length > 0)) readBack(source, chunks);
  return { chunks, functions: results.map(({ report }) => report).filter((fn) => isChosen(session, fn)) };
}

/** Keeps a pass or a hook that has broken a function from writing it. */
function readBack({ path }: Source, chunks: Buffer[]): void {
  const routines = new IrFile(
    new Source(`${path} (after the passes)`, Buffer.concat(chunks)),
    true,
  ).routines();
  while (!routines.next().done);
}
