import { estimateCost } from '../analysis/cost';
import type { TextModule } from '../ir/text';
import { type CodeSize, measureObject } from '../llvm/code-size';
import type { Workspace } from '../llvm/workspace';
import { MirFile } from '../mir/file';
import { readFunction } from '../mir/read/function';
import type { Comparison, Measurements } from '../pipeline/report';
import type { TargetSelector } from '../session/targets';
import { SourceError } from '../support/errors';
import type { Source } from '../support/source';
import type { Prepared } from './prepare';

/** What one way of compiling a module came to. */
export interface Figures {
  readonly size?: CodeSize;
  readonly costs?: Map<string, number>;
}

/** A function whose MIR llc printed in a way that cannot be read is left out. */
export function estimateCosts(sources: readonly Source[], selectTarget: TargetSelector): Map<string, number> {
  const costs = new Map<string, number>();
  for (const source of sources) {
    const file = new MirFile(source);
    for (const document of file.functions) {
      const ir = file.ir?.findFunction(document.name);
      try {
        costs.set(document.name, estimateCost(readFunction(document, selectTarget(ir), ir)));
      } catch (error) {
        if (!(error instanceof SourceError)) throw error;
      }
    }
  }
  return costs;
}

/** What llc makes of the module by itself: all the way, or for `mir` as far as the last pass would be. */
export async function measureLlc(prepared: Prepared, workspace: Workspace): Promise<Figures> {
  const { source, llc, pipeline, stops, product, selectTarget } = prepared;
  const input = workspace.write('baseline.ll', source.bytes.subarray(source.start));
  const [mir, object] = [workspace.file('baseline.mir'), workspace.file('baseline.o')];
  const end = product === 'mir' ? stops[stops.length - 1].resumeAt : pipeline.end;
  await llc.run(input, `-stop-before=${pipeline.pointAt(end)}`, '-o', mir);
  const costs = estimateCosts([workspace.take(mir)], selectTarget);
  if (product === 'mir') return { costs };
  await llc.run(input, '-filetype=obj', '-o', object);
  return { costs, size: await measureObject(llc, object) };
}

export function compareWithLlc(module: TextModule, baseline: Figures, result: Figures): Measurements {
  const compare = (before: number | undefined, after: number | undefined): Comparison | undefined =>
    before === undefined || after === undefined ? undefined : { baseline: before, result: after };
  const sizes = [baseline, result].map(({ size }) => size?.functions);
  const names = new Set([result.costs, sizes[1], sizes[0]].flatMap((map) => [...(map?.keys() ?? [])]));
  // An alias has a symbol of its function's size.
  for (const name of names) if (module.global(name) !== undefined) names.delete(name);
  const functions = Array.from(names, (name) => ({
    name,
    // The outliner makes functions, so one may be on one side alone.
    size: sizes.some((map) => map?.has(name))
      ? compare(sizes[0]?.get(name) ?? 0, sizes[1]?.get(name) ?? 0)
      : undefined,
    cost: compare(baseline.costs?.get(name), result.costs?.get(name)),
  }));
  return { baseline: 'llc', size: compare(baseline.size?.total, result.size?.total), functions };
}
