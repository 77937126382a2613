import {
  definePass,
  definePlugin,
  LiveUnits,
  type MachineFunction,
  recomputeLiveIns,
  recomputeLivenessFlags,
} from 'mirpipe';
import { removeIdentityCopy, whyHardeningForbids } from 'mirpipe/codegen';
import { ConstantKeeper } from './constants';
import { decisions, options, type RecolorContext, statistics } from './definition';
import { Graph } from './graph';
import { Search } from './search';
import { termsOf } from './terms';

export type { Recoloring, RecolorOptions } from './definition';

function run(fn: MachineFunction, context: RecolorContext): void {
  recomputeLiveIns(fn.blocks);
  const graph = new Graph(fn);
  const keeper = new ConstantKeeper(fn, graph, context);
  const hasReused = keeper.run();
  if (hasReused) repair(fn, graph, keeper.changed);
  search(fn, hasReused ? new Graph(fn) : graph, context);
}

function repair(fn: MachineFunction, graph: Graph, changed: LiveUnits): void {
  graph.webs.forgetDeadValuesIn(changed);
  recomputeLiveIns(fn.blocks);
  for (const block of fn.blocks) recomputeLivenessFlags(block, changed);
}

function search(fn: MachineFunction, graph: Graph, context: RecolorContext): void {
  const terms = termsOf(graph.values);
  const saving = new Search(terms, context.options).run();
  if (saving <= 0) return;
  const changes = graph.values
    .filter(({ color, original }) => color !== original)
    .map(({ web, bank, color, original }) => ({
      web,
      from: bank.registers[original],
      to: bank.registers[color],
    }));
  const isApproved = context.decide(
    'recolor',
    true,
    {
      changes: changes.map(({ web, from, to }) => ({ operands: web.operands, from, to })),
      saving,
    },
    () => ({
      applied: 'Recolored',
      refused: 'NotRecolored',
      message: `other registers for ${changes.length} values save ${saving} bytes`,
      from: fn.entry,
    }),
  );
  if (!isApproved) return;

  const changed = new LiveUnits(fn);
  for (const { web, from, to } of changes) {
    web.move(from, to);
    changed.add(from);
    changed.add(to);
  }
  for (const { instr } of terms) if (removeIdentityCopy(instr)) context.count('NumCopies');
  repair(fn, graph, changed);
  context.count('NumRecolored', changes.length);
  context.count('NumBytesSaved', saving);
}

function skip(fn: MachineFunction): string | undefined {
  if (fn.target.frames.isInterruptHandler(fn)) return 'its frame code depends on which registers it uses';
  return whyHardeningForbids(fn, 'rename', 'drop-writes');
}

const recolor = definePass({
  name: 'recolor',
  description: 'Gives values the registers that make instructions short and copies needless',
  stages: { framed: 'machine-cp,1' },
  options,
  decisions,
  statistics,
  supports: (target) => target.sizes.banks.length > 0,
  needsLiveness: true,
  skip,
  run,
});

declare module 'mirpipe' {
  interface Passes {
    recolor: typeof recolor;
  }
}

export default definePlugin({ name: 'recolor', apply: (pipeline) => pipeline.addPass(recolor) });
