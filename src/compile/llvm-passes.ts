// Puts the decisions of LLVM's own passes to the plugins.

import type { EmbeddedFunction } from '../ir/function';
import { optionalPasses } from '../llvm/optional-passes';
import type { LlvmPipeline } from '../llvm/pipeline';
import type { Target } from '../machine/target/target';
import { PluginError } from '../pipeline/plugin-error';
import type { PassReport } from '../pipeline/report';
import type { Session } from '../session/session';

/** The positions of the passes that `llvm.run` is asked about. */
export function switchesFor({ pipeline }: Session, llvm: LlvmPipeline): number[] {
  return pipeline.findDecisionHook('llvm', 'run')?.isTapped ? optionalPasses(llvm) : [];
}

/** Asks `llvm.run` about the passes at `positions`, and gives those that the function is to go without. */
export function chooseSkips(
  { pipeline }: Session,
  { fn, target, path }: { fn: EmbeddedFunction; target: Target; path: string },
  llvm: LlvmPipeline,
  positions: readonly number[],
  reports: PassReport[],
): number[] {
  if (positions.length === 0 || fn.has('optnone')) return [];
  const hook = pipeline.decisionHook('llvm', 'run');
  const facts = { level: 'llvm', fn, target, optimizesForSize: fn.has('optsize') || fn.has('minsize') };
  try {
    const skips = positions.filter((at) => !hook.ask(true, { ...facts, pass: llvm.passes[at] }));
    const statistics = Object.fromEntries(skips.map((at) => [`skipped ${llvm.passes[at]}`, 1]));
    if (skips.length > 0) reports.push({ pass: 'llvm', changed: true, milliseconds: 0, statistics });
    return skips;
  } catch (error) {
    if (error instanceof PluginError) error.subject = { path, functionName: fn.name };
    throw error;
  }
}
