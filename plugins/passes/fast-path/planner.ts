import type { Block, MachineFunction } from 'mirpipe';
import { countInstrs, findWrapRefusal, heatOf } from 'mirpipe/codegen';
import { assignColors, type Colors, type Move, movesHome } from './coloring';
import type { FastPath, FastPathContext } from './definition';
import { findFrameCode, isDirective } from './frame-code';
import { Region, sum } from './region';
import { Frameless } from './registers';
import { rewrite } from './rewriter';
import { Values } from './values';

/** Each try after the first has one block fewer. */
const MOST_TRIES = 12;
/** llc may duplicate a block of this many instructions into its predecessors. */
const LLC_TAIL_SIZE = 4;

export interface Plan extends FastPath {
  readonly values: Values;
  readonly colors: Colors;
  readonly moves: ReadonlyMap<Block, readonly Move[]>;
  /** The blocks that also run after an exit, so that the region needs copies of them. */
  readonly shared: ReadonlySet<Block>;
  readonly sealed: ReadonlySet<Block>;
}

interface Refusal {
  readonly name: string;
  readonly message: string;
}

export function makeFastPath(fn: MachineFunction, context: FastPathContext): void {
  const code = findFrameCode(fn);
  if (!code) return;
  const frameless = new Frameless(fn, code);
  const plan = findWrapRefusal(fn) ?? findPlan(frameless, context);
  if ('message' in plan) {
    context.remark?.({ kind: 'refused', ...plan, from: code.root });
    return;
  }
  const { blocks, exits, share, saving, cost, growth } = plan;
  const isWanted = saving > cost && growth <= (heatOf(fn) > 0 ? context.options.growthLimit : 0);
  const isApproved = context.decide(
    'split',
    isWanted,
    { blocks, exits, share, saving, cost, growth },
    () => ({
      applied: 'FastPath',
      refused: 'NotProfitable',
      message:
        `${Math.round(100 * share)}% of calls need no frame: that saves ${saving.toFixed(1)} instructions a call, ` +
        `costs ${cost.toFixed(1)}, and adds ${growth} to the function`,
      from: code.root,
    }),
  );
  if (!isApproved) return;
  rewrite(frameless, plan);
  context.count('NumFastPaths');
  context.count('NumBlocksCopied', plan.shared.size);
  context.count('NumPrologues', exits.length);
}

/** Shrinks the region, least useful blocks first, until its values fit and it is small enough. */
function findPlan(frameless: Frameless, { options }: FastPathContext): Plan | Refusal {
  if (!frameless.isPrologueMovable)
    return { name: 'FixedPrologue', message: 'the prologue shares a value with the body' };
  const region = new Region(frameless);
  if (region.blocks.length === 0) return { name: 'NoPath', message: 'every way to a return needs the frame' };
  const usefulness = (block: Block) => Math.min(1, region.visitsOf(block)) * region.chanceOf(block);
  region.drop(region.blocks.filter((block) => usefulness(block) < options.leastShare));
  let plan: Plan | undefined;
  for (let tries = 0; tries < MOST_TRIES && region.blocks.length > 0; tries++) {
    const values = new Values(frameless, region);
    let crowded = region.blocks;
    for (const coalesces of [true, false]) {
      const result = assignColors(frameless, region, values, coalesces);
      if ('misfit' in result) crowded = [...result.misfit.blocks];
      const found = 'colors' in result ? describe(frameless, region, values, result.colors) : undefined;
      if (!found) continue;
      if (found.growth <= options.growthLimit) return found;
      [plan, crowded] = [found, region.blocks];
      break;
    }
    region.drop([crowded.reduce((least, block) => (usefulness(block) <= usefulness(least) ? block : least))]);
  }
  return (
    plan ?? {
      name: 'NoRoom',
      message: 'no way to a return is likely enough, and fits the caller-saved registers',
    }
  );
}

function describe(frameless: Frameless, region: Region, values: Values, colors: Colors): Plan | undefined {
  const { blocks, exits, framed, sealed } = region;
  const { root, prologue, epilogues } = frameless.code;
  const shared = new Set(blocks.filter((block) => framed.has(block)));
  const prologueSize = prologue.filter((instr) => !isDirective(instr)).length;
  const epilogueSize = (block: Block) =>
    epilogues.get(block)?.filter((instr) => !isDirective(instr)).length ?? 0;

  const moves = new Map<Block, Move[]>();
  let cost = 0;
  let growth = sum([...shared], (block) => countInstrs(block)) - sum(blocks, epilogueSize) - prologueSize;
  for (const exit of exits) {
    const copies = movesHome(values.liveInto(exit), colors);
    if (!copies) return undefined;
    moves.set(exit, copies);
    const jumps = Number(exit.predecessors.some((block) => framed.has(block)));
    cost += region.visitsOf(exit) * (copies.length + jumps);
    growth += prologueSize + copies.length + jumps;
    const mayBeDuplicated =
      prologueSize + copies.length <= LLC_TAIL_SIZE &&
      exit.predecessors.filter((block) => blocks.includes(block)).length > 1;
    if (mayBeDuplicated && !root.fn.target.frames.allowsSeveralPrologues(root.fn)) return undefined;
  }
  const idle = values.copies.filter(
    ({ destination, source }) => colors.get(destination) === colors.get(source),
  );
  const ends = blocks.filter((block) => epilogues.has(block));
  const saving =
    sum(ends, (block) => region.visitsOf(block) * (prologueSize + epilogueSize(block))) +
    sum(idle, ({ instr }) => region.visitsOf(instr.block));
  const share = region.chanceOf(root);
  return {
    blocks,
    exits,
    share,
    saving,
    cost,
    growth: growth - idle.length,
    values,
    colors,
    moves,
    shared,
    sealed: new Set(sealed),
  };
}
