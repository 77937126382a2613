import type { Candidate, GvnSinkContext } from './definition';
import { type AnyBlock, type AnyInstr, allSame, type Level } from './level';
import { columnsOf, findCandidates } from './search';

/** What a new block's branch is taken to cost, in instructions. */
const SPLIT_COST = 2;

/** Visits each block once, so that no answer from a plugin can keep the pass from ending. */
export function sinkCommonTails<B extends AnyBlock, I extends AnyInstr>(
  level: Level<B, I>,
  context: GvnSinkContext,
): void {
  const rank: number[] = [];
  for (const join of level.order) {
    if (join.predecessors.length < 2) continue;
    const sources = level.sourcesOf(join);
    if (sources.length < 2) continue;
    if (rank.length === 0) for (const [index, block] of level.order.entries()) rank[block.id] = index;
    sources.sort((first, second) => rank[first.id] - rank[second.id]);
    const candidates = findCandidates(level, join, sources, context);
    const chosen = candidates.length > 0 && choose(level.name, join, candidates, context);
    if (chosen) sink(level, join, chosen, context);
  }
}

/** PHIs become copies and lengthen live ranges, so each costs more than the last. */
function estimateGain(level: 'ir' | 'mir', { size, blocks, extraPhis, isPartial }: Candidate): number {
  // opt squares the change whichever way it goes.
  const phis = level === 'ir' ? extraPhis : Math.max(0, extraPhis);
  return size * (blocks.length - 1) - phis ** 2 - (isPartial ? SPLIT_COST : 0);
}

function choose<Offered extends Candidate>(
  level: 'ir' | 'mir',
  join: AnyBlock,
  candidates: Offered[],
  context: GvnSinkContext,
): Offered | undefined {
  // The level, the join and the candidates agree, which their types here do not show.
  const question = (about: object) => ({ level, join, ...about }) as never;
  const gains = candidates.map((candidate) =>
    context.decide('gain', estimateGain(level, candidate), question({ candidate })),
  );
  const best = candidates[gains.indexOf(gains.reduce((first, second) => Math.max(first, second)))];
  const candidate = context.decide('candidate', best, question({ candidates })) as Offered;
  const gain = gains[candidates.indexOf(candidate)];
  const isTaken = context.decide(
    'sink',
    gain >= context.options.minimumGain,
    question({ candidate, gain }),
    () => ({
      applied: 'Merged',
      refused: 'NotProfitable',
      message: `merging the last ${candidate.rows.length} of ${candidate.blocks.join(', ')} in ${join} changes the number of PHIs by ${candidate.extraPhis}, for a gain of ${gain}`,
      instr: candidate.rows[0][0],
      to: join,
    }),
  );
  return isTaken ? candidate : undefined;
}

function sink<B extends AnyBlock, I extends AnyInstr>(
  level: Level<B, I>,
  join: B,
  { blocks, rows }: Candidate<B, I>,
  context: GvnSinkContext,
): void {
  const target = blocks.length < join.predecessors.length ? level.split(join, blocks) : join;
  if (target !== join) context.count('NumSplit');
  for (const row of rows) {
    for (const [index, operands] of columnsOf(row.map((instr) => level.operandsOf(instr))).entries())
      if (!allSame(operands)) level.supplyByPhi(row, index, target);
    level.merge(row, target);
    for (const phi of target.phis as I[])
      if (allSame(level.incomingOf(phi).map(([, value]) => value))) level.foldPhi(phi);
  }
  context.count('NumSunk', rows.length);
  context.count('NumRemoved', rows.length * (blocks.length - 1));
}
