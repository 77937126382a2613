// One module's way through llc, with the session's passes inside it.

import { runLlc } from '../llvm/llc';
import { ToolError } from '../llvm/spawn';
import type { FileReport, FunctionReport } from '../pipeline/report';
import { type Session, withoutPasses } from '../session/session';
import { tuneOptimizerFor } from '../support/optimizer';
import { Compilation, type CompilationOptions } from './compilation';
import { definedFunctions, type IrInput } from './ir-input';
import { KeptMir } from './kept-mir';
import { compareFigures, measureSize } from './measure';

export interface Compiled extends Pick<FileReport, 'functions' | 'warnings' | 'measurements'> {
  readonly chunks: readonly Buffer[];
}

export async function compileModule(input: IrInput): Promise<Compiled> {
  const { session, source, original, product } = input;
  const { keepTemps } = session.config;
  tuneOptimizerFor(source);
  const measuresCost = session.driver.settings.details.has('measurements');
  const endsAfter = product === 'mir' ? await definedFunctions(input) : undefined;
  const keptMir = keepTemps === undefined ? undefined : new KeptMir(keepTemps, source.path);
  const { bytes, warnings, compilation } = await runPasses(input, { measuresCost, endsAfter, keptMir });
  const compiled = {
    chunks: [bytes],
    functions: joinReports(input.reports, compilation.functions),
    warnings,
  };
  if (!measuresCost) return compiled;
  const alone = { ...input, session: withoutPasses(session), source: original };
  const stock = await runPasses(alone, { measuresCost, endsAfter, end: compilation.end });
  const { machine } = compilation.pipeline;
  const baseline = { costs: stock.compilation.costs, size: await measureSize(alone, stock.bytes, machine) };
  const result = { costs: compilation.costs, size: await measureSize(input, bytes, machine) };
  return { ...compiled, measurements: compareFigures(baseline, result) };
}

export async function runPasses(input: IrInput, options: CompilationOptions) {
  const compilation = new Compilation(input.session, input.source.path, options);
  try {
    return { ...(await runLlc(input, compilation)), compilation };
  } catch (error) {
    if (error instanceof ToolError)
      error.message = describeSuspects(input.session, compilation.functions, error.stderr) + error.message;
    throw error;
  }
}

/** If llc fails at a function that passes have changed, they are the likeliest cause. */
function describeSuspects(
  { pipeline }: Session,
  functions: readonly FunctionReport[],
  errors: string,
): string {
  const name = /(?:^- function: +|on function '@"?|^In function ')(.*?)["']*$/m.exec(errors)?.[1];
  const changed =
    functions
      .find((fn) => fn.name === name)
      ?.passes.filter((report) => report.changed && !report.isLlvm && pipeline.passes.find(report.pass)) ??
    [];
  const suspects = [...new Set(changed.map(({ pass }) => pass))].map(
    (pass) => `pass '${pass}' of plugin '${pipeline.ownerOf(pipeline.passes.get(pass))?.name}'`,
  );
  return suspects.length > 0 ? `after '${name}' was changed by ${suspects.join(' and ')}, ` : '';
}

export function joinReports(
  onIr: readonly FunctionReport[],
  onMir: readonly FunctionReport[],
): FunctionReport[] {
  const joined = new Map(onIr.map((fn) => [fn.name, fn]));
  for (const fn of onMir)
    joined.set(fn.name, { ...fn, passes: [...(joined.get(fn.name)?.passes ?? []), ...fn.passes] });
  return [...joined.values()];
}
