import type { Candidate, GvnSinkContext } from './definition';
import { type AnyBlock, type AnyInstr, allSame, type Level } from './level';
import { NeededPhis } from './needed-phis';
import { UseNumbering } from './numbering';

/**
 * Walks up from the ends of `sources` in lockstep. Each step keeps the blocks whose instructions share the
 * commonest number, and gives a candidate: to merge every row so far, from the blocks that are left.
 */
export function findCandidates<B extends AnyBlock, I extends AnyInstr>(
  level: Level<B, I>,
  join: B,
  sources: readonly B[],
  { options, remark }: GvnSinkContext,
): Candidate<B, I>[] {
  const bodies = new Map(sources.map((block) => [block as AnyBlock, level.bodyOf(block)]));
  const at = (block: B, depth: number) => bodies.get(block)?.at(-1 - depth);
  const numbering = new UseNumbering(level, join);
  const canCutAbove = level.watchCuts();
  // opt keeps a PHI's inputs from other blocks until it drops one of its own, so such a PHI stops it.
  const isAlwaysNarrowed = options.narrowPhis || level.name === 'mir';
  let needed = new NeededPhis((join.phis as I[]).map((phi) => new Map(level.incomingOf(phi))));
  if (isAlwaysNarrowed) needed = needed.narrowedTo(sources);
  const phisBefore = needed.size;

  const candidates: Candidate<B, I>[] = [];
  let blocks = sources;
  let size = 0;
  for (let depth = 0; ; depth++) {
    const instrs = blocks.flatMap((block) => at(block, depth) ?? []) as I[];
    const width = isAlwaysNarrowed ? blocks.length : instrs.length;
    const row = numbering.largestClasses(instrs).find((tried) => {
      const phis = tried.length < width ? needed.narrowedTo(blocksOf(tried)) : needed;
      const obstacle = level.findObstacle(tried, join) ?? accountFor(level, tried, phis);
      if (obstacle)
        remark?.({ kind: 'refused', name: 'NotMergeable', message: obstacle, instr: tried[0], to: join });
      else needed = phis;
      return !obstacle;
    });
    if (!row) return candidates;
    if (row.length < blocks.length) blocks = blocksOf(row) as B[];
    if (blocks.length < join.predecessors.length && !(level.canSplit && options.splitEdges))
      return candidates;
    numbering.noteMatched(row);
    if (!level.isFree(row[0])) size++;
    if (!canCutAbove(row[0])) continue;
    const chosen = blocks;
    const length = depth + 1;
    candidates.push({
      blocks,
      // Listed on demand, since a long tail has as many candidates as rows.
      get rows() {
        return Array.from({ length }, (_, index) => chosen.map((block) => at(block, index) as I));
      },
      size,
      extraPhis: needed.size - phisBefore,
      isPartial: blocks.length < sources.length,
    });
  }
}

function blocksOf(row: readonly AnyInstr[]): AnyBlock[] {
  return row.map((instr) => instr.block);
}

/** Takes the PHIs of a row's results out of `needed`, and puts those of its operands in. Or says why it cannot. */
function accountFor<B extends AnyBlock, I extends AnyInstr>(
  level: Level<B, I>,
  row: readonly I[],
  needed: NeededPhis,
): string | undefined {
  const phiOf = (values: string[]) => new Map(row.map(({ block }, index) => [block, values[index]]));
  for (const results of columnsOf(row.map((instr) => level.resultsOf(instr)))) {
    needed.delete(phiOf(results));
    if (results.some((value) => needed.holds(value))) return 'a PHI needs its result apart from the others';
  }
  for (const [index, operands] of columnsOf(row.map((instr) => level.operandsOf(instr))).entries()) {
    if (allSame(operands)) continue;
    if (!level.canVary(row, index)) return `a PHI cannot stand for its operand ${operands[0]}`;
    needed.add(phiOf(operands));
  }
  return undefined;
}

export function columnsOf(table: readonly string[][]): string[][] {
  return table[0].map((_, index) => table.map((line) => line[index]));
}
