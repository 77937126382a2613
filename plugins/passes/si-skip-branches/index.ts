import { definePass, definePlugin, exitOf, type Instr } from 'mirpipe';
import { decisions, type OptionalSkip, options, type SkipContext, statistics } from './definition';
import { judge } from './policies';
import { Regions } from './regions';

export type { OptionalSkip, SkipOptions, Skipped } from './definition';

const KEPT = { kind: 'refused', name: 'Worthwhile' } as const;
const REMOVED = { kind: 'applied', name: 'Removed' } as const;

function keepRequired(branch: Instr, message: string, context: SkipContext): void {
  context.remark?.({ kind: 'refused', name: 'Required', message, instr: branch });
  context.count('NumRequired');
}

/** The branch as a choice, or the reason that it is none. */
function examine(branch: Instr, regions: Regions): OptionalSkip | string {
  const { block: from } = branch;
  const { taken: to, otherwise: first } = exitOf(from) ?? {};
  if (!to || !first) return 'its block has other branches';
  const probability = 1 - from.probabilityOf(first);
  return (
    regions.needToSkip(from, first, to) ?? {
      branch,
      first,
      to,
      probability,
      skipped: regions.between(first, to),
    }
  );
}

function weigh(skip: OptionalSkip, context: SkipContext): void {
  const { branch, first, to } = skip;
  const { block: from } = branch;
  const { keeps, reason: message } = judge(skip, context.options);
  const isKept = context.decide('keep-branch', keeps, skip);
  // The verdict is whether to keep the branch, so it is a `false` that applies the pass.
  const outcome = isKept ? KEPT : REMOVED;
  context.remark?.({ ...outcome, message, instr: branch, to, decision: 'keep-branch' });
  context.count(isKept ? 'NumKept' : 'NumRemoved');
  if (isKept) return;
  branch.erase();
  if (to !== first && from.successors.includes(to)) from.removeSuccessor(to);
}

const skipBranches = definePass({
  name: 'si-skip-branches',
  description: 'Removes the branches over inactive code that are not worth their cost, on AMDGPU',
  stages: { framed: 'si-pre-emit-peephole' },
  replaces: ['si-pre-emit-peephole'],
  // With no lane active, the code that a removed branch skipped now runs, which `check` does not model.
  changes: 'opcodes',
  options,
  decisions,
  statistics,
  supports: (target) => target.lanes.hasLaneMask,
  run(fn, context) {
    const branches = fn.blocks.flatMap((block) => block.terminators).filter(fn.target.lanes.isSkipBranch);
    if (branches.length === 0) return;
    // Going down the layout, a removal changes nothing that a later branch skips.
    const regions = new Regions(fn);
    for (const branch of branches) {
      const skip = examine(branch, regions);
      if (typeof skip === 'string') keepRequired(branch, skip, context);
      else weigh(skip, context);
    }
  },
});

declare module 'mirpipe' {
  interface Passes {
    'si-skip-branches': typeof skipBranches;
  }
}

export default definePlugin({
  name: 'si-skip-branches',
  apply: (pipeline) => pipeline.addPass(skipBranches),
});
