import type { Session } from '../../session/session';
import { getOrCreate } from '../../support/collections';
import type { Random } from '../../support/random';
import type { TunedSteps } from '../../tuning-file/format';
import { clip, type MoveStatistics, scopeOf } from './move-statistics';
import { type Move, movesOf } from './moves';
import type { Observation, PassTrace } from './tasks';

/** How many instructions a function must have been expected to save before its own record counts as much. */
const TRUST = 2;
/** How much of that record is left after each attempt. A function runs out of gains. */
const MEMORY = 0.95;
const MOST_BUNDLED = 8;
/** An attempt has one move for every so many that are left to try in its step. */
const LEFT_FOR_EACH = 5;

/** One way of compiling a function, and all that was seen of it. */
export interface Version {
  readonly score: number;
  readonly steps: TunedSteps;
  readonly runs: readonly PassTrace[];
  /** How many versions were the best before it. */
  readonly number: number;
}

/** Moves that one function tries together. */
export interface Attempt {
  readonly climber: HillClimber;
  readonly parent: Version;
  readonly moves: readonly Move[];
  readonly steps: TunedSteps;
  /** What the moves were expected to save. Absent if they have been tried before, and say nothing new of their kind. */
  readonly expected?: number;
}

/** What a function would try next. */
export interface Offer {
  readonly climber: HillClimber;
  readonly expected: number;
  take(): Pick<Attempt, 'moves' | 'expected'>;
}

/** The search's state for one function: the best version so far, and what is left to try. */
export class HillClimber {
  best: Version;
  readonly baseline: number;
  readonly weight: number;
  /** Scales what is expected of it. With a command, it tells whether the function matters. */
  interest = 1;
  /** For each version after the first: the moves that made it. */
  private readonly history: (readonly Move[])[] = [];
  private readonly tried = new Set<string>();
  /** The best version when `tried` was last emptied. */
  private sweepStart = 0;
  /** The moves not yet tried, by kind. */
  private piles: Move[][] = [];
  /** Moves that paid on an earlier version. */
  private readonly retries: (readonly Move[])[] = [];
  private saved = 0;
  private hopedFor = 0;

  constructor(
    readonly name: string,
    { score = 0, weight, runs }: Observation,
    private readonly session: Session,
    private readonly statistics: MoveStatistics,
  ) {
    this.baseline = score;
    this.weight = weight;
    this.best = { score, steps: {}, runs, number: 0 };
    this.listMoves();
  }

  offer(random: Random): Offer | undefined {
    const { retries, interest } = this;
    if (retries.length > 0)
      return { climber: this, expected: interest, take: () => ({ moves: retries.shift() ?? [] }) };

    this.piles = this.piles.filter((pile) => pile.length > 0);
    // What did not pay on an earlier version may on this one.
    if (this.piles.length === 0 && this.sweepStart < this.best.number) {
      this.sweepStart = this.best.number;
      this.tried.clear();
      this.listMoves();
    }
    const scope = scopeOf(this.weight);
    const record = (this.saved + TRUST) / (this.hopedFor + TRUST);
    const ranked = this.piles
      .map((pile) => ({ pile, rank: pile[0].statistics.yield * (0.5 + random.fraction()) }))
      .sort((first, second) => second.rank - first.rank);
    if (ranked.length === 0) return undefined;
    const { piles, promise } = bundle(ranked.filter(({ pile }) => pile[0].label === ranked[0].pile[0].label));
    const take = () => {
      const moves = piles.map((pile) => random.take(pile));
      for (const { id } of moves) this.tried.add(id);
      return { moves, expected: scope * moves.reduce((sum, { statistics }) => sum + statistics.yield, 0) };
    };
    return { climber: this, expected: promise * scope * record * interest, take };
  }

  /** `gain` is what the attempt saved, in instructions. */
  learn({ moves, expected }: Attempt, gain: number): void {
    if (expected === undefined) return;
    const risks = moves.map(({ statistics }) => statistics.risk);
    const totalRisk = risks.reduce((sum, risk) => sum + risk, 0);
    for (const [index, { statistics }] of moves.entries())
      statistics.learn(
        scopeOf(this.weight),
        clip(gain) / moves.length,
        gain < 0 ? risks[index] / totalRisk : 0,
      );
    this.saved = MEMORY * this.saved + clip(gain);
    this.hopedFor = MEMORY * this.hopedFor + expected;
  }

  /**
   * Looks into an optional pass that did not pay as a whole. Some of its decisions still may; and if it
   * asked none, its options will not help either.
   */
  lookInto({ parent, moves, steps }: Attempt, { runs }: Observation): void {
    for (const { label, change } of moves) {
      const run = runs.find((other) => other.label === label);
      const wasOff = parent.runs.some((other) => other.label === label && other.optional === 'off');
      if (!run || !wasOff || this.tried.size === this.tried.add(label).size) continue;
      if (run.questions.length === 0 && !run.changed) {
        for (const move of this.piles.flat()) if (move.label === label) this.tried.add(move.id);
        this.piles = this.piles.filter((pile) => pile[0]?.label !== label);
      }
      const flips = movesOf(this.session, run, steps[label], this.statistics).filter(
        (move) => move.change.decisions,
      );
      this.addMoves(flips.map((move) => ({ ...move, change: { ...change, ...move.change } })));
    }
  }

  retry(moves: readonly Move[]): void {
    if (moves.length > 0) this.retries.push(moves);
  }

  /** Makes the attempt the best version. */
  adopt({ parent, moves }: Attempt, { score = 0, steps, runs }: Observation): void {
    // Trials overlap, so other versions may have come from the same parent. Their moves get another chance.
    for (const displaced of this.history.slice(parent.number)) this.retry(displaced);
    // A trial leaves out what it can. What was seen of that earlier is likely to hold still.
    const unseen = parent.runs
      .filter(({ label }) => !runs.some((run) => run.label === label))
      .map((run) => ({ ...run, state: undefined }));
    this.best = { score, steps, runs: [...unseen, ...runs], number: this.history.push(moves) };
    this.listMoves();
  }

  private listMoves(): void {
    const { runs, steps } = this.best;
    this.piles = [];
    this.addMoves(runs.flatMap((run) => movesOf(this.session, run, steps[run.label], this.statistics)));
  }

  private addMoves(moves: readonly Move[]): void {
    const piles = new Map(
      this.piles.flatMap((pile) => (pile.length > 0 ? [[pile[0].statistics, pile] as const] : [])),
    );
    for (const move of moves)
      if (!this.tried.has(move.id)) getOrCreate(piles, move.statistics, () => []).push(move);
    this.piles = [...piles.values()];
  }
}

/**
 * The piles to take one move each from, best first. Most changes to a decision come to nothing, so a
 * function with many tries several at once, for as long as that adds more hope than risk.
 */
function bundle(ranked: readonly { pile: Move[]; rank: number }[]): { piles: Move[][]; promise: number } {
  const [first, ...others] = ranked;
  const piles = [first.pile];
  let [promise, safety] = [first.rank, 1 - first.pile[0].statistics.risk];
  const left = ranked.reduce((sum, { pile }) => sum + pile.length, 0);
  for (const { pile, rank } of first.pile[0].isSmall ? others : []) {
    const [{ isSmall, statistics }] = pile;
    const together = promise * (1 - statistics.risk) + rank * safety;
    if (piles.length >= Math.min(MOST_BUNDLED, left / LEFT_FOR_EACH)) break;
    if (!isSmall || together < promise * 1.1) continue;
    piles.push(pile);
    [promise, safety] = [together, safety * (1 - statistics.risk)];
  }
  return { piles, promise };
}
