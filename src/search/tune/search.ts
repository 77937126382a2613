import { formatError, MirpipeError } from '../../support/errors';
import type { Random } from '../../support/random';
import type { Evaluation, Evaluator } from './evaluators';
import type { TaskPool } from './pool';
import type { Scratch } from './scratch';
import type { ExperimentResult } from './tasks';
import type { TranslationUnit, Trial } from './translation-unit';

/** How many trials of one function may be under way, in a search that must not depend on the number of jobs. */
const OVERLAP = 4;

export interface SearchSettings {
  readonly pool: Pick<TaskPool, 'perform' | 'jobs'>;
  readonly evaluator: Evaluator;
  readonly random: Random;
  readonly scratch: Scratch;
  /** The most trials. With a limit, the same seed gives the same search, however many jobs run it. */
  readonly trials: number | undefined;
  /** Ends the search. Whoever aborts it cancels the pool's tasks. */
  readonly signal: AbortSignal;
  /** Whether evaluations need their decisions' features. */
  readonly wantsFeatures: boolean;
  afterTrial(
    trial: Trial,
    result: ExperimentResult,
    evaluations: readonly Evaluation[],
  ): void | Promise<void>;
}

interface Underway {
  readonly trial: Trial;
  readonly outcome: Promise<ExperimentResult | Error>;
}

/**
 * Climbs hills in every function at once. Several trials are under way, but they are evaluated in the
 * order in which they were planned, so what is planned next never depends on which finished first.
 */
export class Search {
  /** The trials that have been evaluated, and how many changes they tried. */
  trials = 0;
  attempts = 0;
  /** What went wrong in the trials that failed. */
  readonly failures: string[] = [];
  private planned = 0;
  private readonly underway: Underway[] = [];

  constructor(
    private readonly units: readonly TranslationUnit[],
    private readonly settings: SearchSettings,
  ) {}

  /** `resumptions` come first, and are not counted. */
  async run(resumptions: readonly Trial[]): Promise<void> {
    const { pool, trials, signal } = this.settings;
    const breadth = this.units.reduce((sum, unit) => sum + unit.breadth, 0);
    const window = trials === undefined ? 2 * pool.jobs : OVERLAP * breadth;
    for (const trial of resumptions) this.launch(trial);
    while (this.underway.length > 0 && !signal.aborted) await this.settleNext();
    while (!signal.aborted) {
      // Little is known at first, so few trials are planned ahead.
      while (this.underway.length < Math.min(window, trials === undefined ? window : 4 + this.trials / 4)) {
        const trial = this.planNext();
        if (!trial) break;
        this.launch(trial);
      }
      if (this.underway.length === 0) return;
      await this.settleNext();
    }
  }

  private planNext(): Trial | undefined {
    const { trials = Infinity, random, evaluator, wantsFeatures } = this.settings;
    while (this.planned < trials) {
      const unit = this.units.reduce((best, other) => (other.promise > best.promise ? other : best));
      if (unit.promise === 0) break;
      const trial = unit.plan(random, evaluator.mostFunctions, wantsFeatures);
      if (!trial) continue;
      this.planned++;
      return trial;
    }
    return undefined;
  }

  private launch(planned: Trial): void {
    const { pool, scratch } = this.settings;
    const { task } = planned;
    const needsObject = task.objective === 'command';
    const trial = needsObject
      ? { ...planned, task: { ...task, object: scratch.objectFor(task.input) } }
      : planned;
    this.underway.push({ trial, outcome: pool.perform(trial.task).catch((error) => error) });
  }

  private async settleNext(): Promise<void> {
    const { evaluator, signal, afterTrial } = this.settings;
    const [{ trial, outcome }] = this.underway;
    const result = await outcome;
    if (signal.aborted) return;
    this.underway.shift();
    const { unit, attempts } = trial;
    const isCounted = attempts.some(({ moves }) => moves.length > 0);
    let evaluations: Evaluation[] = [];
    try {
      if (!('functions' in result)) throw result;
      evaluations = await evaluator.evaluate(trial, result);
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof MirpipeError)) throw error;
      this.failures.push(formatError(error));
      for (const attempt of attempts) attempt.climber.learn(attempt, 0);
    }
    this.trials += Number(isCounted);
    this.attempts += isCounted ? attempts.length : 0;
    // A new version has new moves.
    unit.promise ||= Number.MIN_VALUE;
    if ('functions' in result) await afterTrial(trial, result, evaluations);
  }
}
