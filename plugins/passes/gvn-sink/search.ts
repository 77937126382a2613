import type { Candidate, GvnSinkContext } from './definition';
import { type AnyBlock, type AnyInstr, allSame, type Level } from './level';
import { NeededPhis } from './needed-phis';
import { UseNumbering } from './numbering';

/** How far some of a join's predecessors have matched. */
interface Walk<B, I> {
  readonly blocks: readonly B[];
  /** How many rows have matched, and how many of those cost something. */
  readonly depth: number;
  readonly size: number;
  readonly needed: NeededPhis;
  readonly canCutAbove: (instr: I) => boolean;
}

class Offer<B, I> implements Candidate<B, I> {
  constructor(
    readonly blocks: readonly B[],
    private readonly listRows: () => I[][],
    readonly size: number,
    readonly extraPhis: number,
    readonly isPartial: boolean,
  ) {}

  /** Listed on demand, since a long tail has as many candidates as rows. */
  get rows(): I[][] {
    return this.listRows();
  }
}

/**
 * Walks up from the ends of `sources` in lockstep. Each step keeps the blocks whose instructions share the
 * commonest number, and gives a candidate: to merge every row so far, from the blocks that are left.
 * Numbers that tie are all followed. They share no block, so each instruction is still visited once.
 */
export function findCandidates<B extends AnyBlock, I extends AnyInstr>(
  level: Level<B, I>,
  join: B,
  sources: readonly B[],
  { options, remark }: GvnSinkContext,
): Candidate<B, I>[] {
  const tails = new Map(sources.map((block) => [block, { seen: [] as I[], rest: level.tailOf(block) }]));
  const rowAt = (blocks: readonly B[], depth: number) => {
    const row: I[] = [];
    for (const block of blocks) {
      const tail = tails.get(block);
      const instr = tail?.seen[depth] ?? tail?.rest.next().value;
      if (!tail || !instr) continue;
      tail.seen[depth] = instr;
      row.push(instr);
    }
    return row;
  };
  const phis = new Map((join.phis as I[]).map((phi) => [phi, new Map(level.incomingOf(phi))]));
  const numbering = new UseNumbering(level, join, phis);
  const maySplit = level.canSplit && options.splitEdges;
  // opt keeps a PHI's inputs from other blocks until it drops one of its own, so such a PHI stops it.
  const isAlwaysNarrowed = options.narrowPhis || level.name === 'mir';
  const existing = new NeededPhis(phis.values());
  const initial = isAlwaysNarrowed ? existing.narrowedTo(sources) : existing;
  const phisBefore = initial.size;

  const candidates: Candidate<B, I>[] = [];
  const walks: Walk<B, I>[] = [
    { blocks: sources, depth: 0, size: 0, needed: initial, canCutAbove: level.watchCuts() },
  ];
  for (const walk of walks) {
    const instrs = rowAt(walk.blocks, walk.depth);
    const width = isAlwaysNarrowed ? walk.blocks.length : instrs.length;
    for (const [index, row] of numbering.largestClasses(instrs).entries()) {
      const blocks = row.length < walk.blocks.length ? (blocksOf(row) as B[]) : walk.blocks;
      if (blocks.length < join.predecessors.length && !maySplit) continue;
      const needed = row.length < width ? walk.needed.narrowedTo(blocks) : walk.needed;
      const obstacle = level.findObstacle(row, join) ?? accountFor(level, row, needed);
      if (obstacle) {
        remark?.({ kind: 'refused', name: 'NotMergeable', message: obstacle, instr: row[0], to: join });
        continue;
      }
      numbering.noteMatched(row);
      const depth = walk.depth + 1;
      const size = walk.size + Number(!level.isFree(row[0]));
      const listRows = () => Array.from({ length: depth }, (_, above) => rowAt(blocks, above));
      const canCutAbove = index === 0 ? walk.canCutAbove : level.watchCuts();
      if (index > 0) for (const [below] of listRows().slice(0, -1)) canCutAbove(below);
      walks.push({ blocks, depth, size, needed, canCutAbove });
      if (!canCutAbove(row[0])) continue;
      candidates.push(
        new Offer(blocks, listRows, size, needed.size - phisBefore, blocks.length < sources.length),
      );
    }
  }
  return candidates;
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
