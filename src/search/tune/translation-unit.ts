import type { Random } from '../../support/random';
import type { Objective, TunedFunction, TunedModule } from '../../tuning-file/format';
import type { Attempt, HillClimber, Offer } from './hill-climber';
import { applyMoves, type Move } from './moves';
import type { Experiment, ExperimentResult, Input, Test } from './tasks';

// Work is counted in instructions that pass through llc.
/** What starting llc costs. */
const START_WEIGHT = 1500;
/** What a function costs besides its instructions. */
const FUNCTION_WEIGHT = 40;
/** The share of a module that every trial carries, since llc reads all of it. */
const SHARED_PART = 0.03;
/** How many times what it costs to start a trial its functions may cost. */
const CAPACITY = 6;
/** A function joins a trial if it promises at least this share of what the trial does, for its cost. */
const LEAST_SHARE = 0.3;

/** One compile of a module, in which each of some functions tries a change of its own. */
export interface Trial {
  readonly unit: TranslationUnit;
  readonly task: Experiment;
  readonly attempts: readonly Attempt[];
  /** How many improvements the module had had. */
  readonly generation: number;
}

/** The search's state for one module. It plans the trials, and spends them where they promise most. */
export class TranslationUnit {
  /** What its latest trial promised for its cost. 0 if nothing is left to try. */
  promise = Infinity;
  /** With a command: the object that the best versions make. */
  object: string | undefined;
  private readonly weight: number;
  private readonly startWeight: number;

  constructor(
    readonly file: Input,
    private readonly objective: Objective,
    readonly survey: Omit<ExperimentResult, 'functions'>,
    readonly climbers: readonly HillClimber[],
  ) {
    this.weight = climbers.reduce((sum, climber) => sum + climber.weight + FUNCTION_WEIGHT, 0);
    this.startWeight = START_WEIGHT + this.weight * SHARED_PART;
  }

  /** How many trials it takes for every function to have one. */
  get breadth(): number {
    return Math.ceil(this.weight / (CAPACITY * this.startWeight));
  }

  get generation(): number {
    return this.climbers.reduce((sum, { best }) => sum + best.number, 0);
  }

  /** The entries of the functions that have been improved. */
  get tuned(): TunedFunction[] {
    return this.climbers
      .filter(({ best }) => Object.keys(best.steps).length > 0)
      .map(({ name, best }) => ({ name, steps: best.steps }));
  }

  /** Tries what a tuning file already has for this module. */
  planResumption({ functions }: TunedModule): Trial {
    const known = new Map(functions.map(({ name, steps }) => [name, steps]));
    return this.trialOf(
      this.climbers.flatMap((climber) => {
        const steps = known.get(climber.name);
        return steps ? { climber, parent: climber.best, moves: [], steps } : [];
      }),
    );
  }

  /** `mostFunctions` limits how many take part. */
  plan(random: Random, mostFunctions: number, isWatched: boolean): Trial | undefined {
    const { startWeight } = this;
    const isWhole = this.objective === 'command';
    // A command needs the whole module, whichever functions change.
    const costOf = ({ climber }: Offer) => FUNCTION_WEIGHT + (isWhole ? 0 : climber.weight);
    const density = (offer: Offer) => offer.expected / costOf(offer);
    const offers = this.climbers.flatMap((climber) => climber.offer(random) ?? []);
    const attempts: Attempt[] = [];
    let [expected, weight] = [0, 0];
    for (const offer of offers.sort((first, second) => density(second) - density(first))) {
      const isFull = attempts.length >= mostFunctions || weight >= CAPACITY * startWeight;
      if (isFull || density(offer) < (LEAST_SHARE * expected) / (weight + startWeight)) break;
      const { climber } = offer;
      const taken = offer.take();
      attempts.push({
        climber,
        parent: climber.best,
        ...taken,
        steps: applyMoves(climber.best.steps, taken.moves),
      });
      expected += offer.expected;
      weight += costOf(offer);
    }
    this.promise = expected / (startWeight + (isWhole ? this.weight : weight));
    return attempts.length > 0 ? this.trialOf(attempts, isWatched) : undefined;
  }

  private trialOf(attempts: readonly Attempt[], isWatched = false): Trial {
    const { file, objective, generation } = this;
    const isWhole = objective === 'command';
    const tunings = new Map(isWhole ? this.tuned.map(({ name, steps }) => [name, steps]) : []);
    const tests = new Map<string, Test>();
    for (const { climber, parent, moves, steps } of attempts) {
      const lastChange = moves.length > 0 ? Math.max(...moves.map(({ position }) => position)) : Infinity;
      const later = parent.runs.filter(({ position }) => position > lastChange);
      const keysOf = ({ label, change }: Move) =>
        Object.keys(change.decisions ?? {}).map((key) => `${label} ${key}`);
      tunings.set(climber.name, steps);
      tests.set(climber.name, {
        toBeat: isWhole ? Infinity : parent.score,
        earlier: Object.fromEntries(later.map(({ label, state }) => [label, state])),
        watched: isWatched ? moves.flatMap(keysOf) : undefined,
      });
    }
    const { optionalSteps } = this.survey;
    const task: Experiment = { kind: 'experiment', ...file, objective, optionalSteps, tunings, tests };
    return { unit: this, task, attempts, generation };
  }
}
