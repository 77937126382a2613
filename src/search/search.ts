import { rmSync } from 'node:fs';
import { formatError, MirpipeError } from '../support/errors';
import type { Crew } from './crew';
import type { Judge, Ruling } from './judges';
import type { Random } from './random';
import type { Scratch } from './scratch';
import type { ExperimentResult } from './tasks';
import type { Trial, Unit } from './unit';

/** How many trials of one function may be under way, in a search that must not depend on the number of jobs. */
const OVERLAP = 8;

export interface SearchSettings {
  readonly crew: Pick<Crew, 'perform' | 'jobs'>;
  readonly judge: Judge;
  readonly random: Random;
  readonly scratch: Scratch;
  /** The most trials. With a limit, the same seed gives the same search, however many jobs run it. */
  readonly trials: number | undefined;
  /** Ends the search. Whoever aborts it cancels the crew's tasks. */
  readonly signal: AbortSignal;
  /** Whether rulings need their decisions' features. */
  readonly wantsFeatures: boolean;
  afterTrial(trial: Trial, result: ExperimentResult, rulings: readonly Ruling[]): void | Promise<void>;
}

interface Underway {
  readonly trial: Trial;
  readonly outcome: Promise<ExperimentResult | Error>;
}

/**
 * Climbs hills in every function at once. Several trials are under way, but they are ruled on in the
 * order in which they were planned, so what is planned next never depends on which finished first.
 */
export class Search {
  /** The trials that have been ruled on, and how many changes they tried. */
  trials = 0;
  attempts = 0;
  /** What went wrong in the trials that failed. */
  readonly failures: string[] = [];
  private planned = 0;
  private readonly underway: Underway[] = [];
  private staleSnapshots: string[] = [];

  constructor(
    private readonly units: readonly Unit[],
    private readonly settings: SearchSettings,
  ) {}

  /** `resumptions` come first, and are not counted. */
  async run(resumptions: readonly Trial[]): Promise<void> {
    const { crew, trials, signal } = this.settings;
    const breadth = this.units.reduce((sum, unit) => sum + unit.breadth, 0);
    const window = trials === undefined ? 2 * crew.jobs : OVERLAP * breadth;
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
    const { trials = Infinity, random, judge, scratch, wantsFeatures } = this.settings;
    while (this.planned < trials) {
      const unit = this.units.reduce((best, other) => (other.promise > best.promise ? other : best));
      if (unit.promise === 0) break;
      if (unit.needsSnapshots) return unit.planSnapshots(scratch.folderForSnapshots());
      const trial = unit.plan(random, judge.mostFunctions, wantsFeatures);
      if (!trial) continue;
      this.planned++;
      return trial;
    }
    return undefined;
  }

  private launch(planned: Trial): void {
    const { crew, scratch } = this.settings;
    const { task } = planned;
    const needsObject = task.objective === 'command' && task.snapshots === undefined;
    const trial = needsObject
      ? { ...planned, task: { ...task, object: scratch.objectFor(task.input) } }
      : planned;
    this.underway.push({ trial, outcome: crew.perform(trial.task).catch((error) => error) });
  }

  private async settleNext(): Promise<void> {
    const { judge, signal, afterTrial } = this.settings;
    const [{ trial, outcome }] = this.underway;
    const result = await outcome;
    if (signal.aborted) return;
    this.underway.shift();
    const { unit, task, attempts } = trial;
    const isCounted = attempts.some(({ moves }) => moves.length > 0);
    let rulings: Ruling[] = [];
    try {
      if (!('functions' in result)) throw result;
      if (task.snapshots === undefined) rulings = await judge.rule(trial, result);
      else this.takeSnapshots(trial, task.snapshots);
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof MirpipeError)) throw error;
      this.failures.push(formatError(error));
      for (const attempt of attempts) attempt.contender.learn(attempt, 0);
    }
    this.trials += Number(isCounted);
    this.attempts += isCounted ? attempts.length : 0;
    // A new version has new moves.
    unit.promise ||= Number.MIN_VALUE;
    this.removeStaleSnapshots();
    if ('functions' in result) await afterTrial(trial, result, rulings);
  }

  private takeSnapshots({ unit, attempts }: Trial, folder: string): void {
    this.staleSnapshots.push(unit.snapshots);
    unit.snapshots = folder;
    for (const { contender, parent } of attempts) contender.snapshotVersion = parent.number;
  }

  private removeStaleSnapshots(): void {
    this.staleSnapshots = this.staleSnapshots.filter((folder) => {
      const isRead = this.underway.some(({ trial }) => trial.reads === folder);
      if (!isRead) rmSync(folder, { recursive: true, force: true });
      return isRead;
    });
  }
}
