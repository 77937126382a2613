import path from 'node:path';
import type { Objective, TunedFunction, TunedModule } from '../tuning-file/format';
import type { Attempt, HillClimber, Offer } from './hill-climber';
import { applyMoves } from './moves';
import type { Random } from './random';
import { type Experiment, type ExperimentResult, IR_STOP, type Test } from './tasks';

// Work is counted in instructions that pass through one leg of llc.
/** What starting llc costs. */
const LEG_WEIGHT = 1500;
/** What a function costs besides its instructions, and what one that is left out of a trial still does. */
const FUNCTION_WEIGHT = 15;
const STUB_WEIGHT = 3;
/** The share of a module that every trial carries, such as its data. */
const SHARED_PART = 0.02;
/** How many legs llc's work on IR is worth. */
const FIRST_LEG = 2;
/** How many times what it costs to start a trial its functions may cost. */
const CAPACITY = 6;
/** A function joins a trial if it promises at least this share of what the trial does, for its cost. */
const LEAST_SHARE = 0.3;
/** Snapshots are made anew after this many times the work that it takes. */
const SNAPSHOT_INTERVAL = 5;

/** A file of IR, and where a search keeps its copy. */
export interface Input {
  readonly input: string;
  readonly copy: string;
}

/** One compile of a module, in which each of some functions tries a change of its own. */
export interface Trial {
  readonly unit: Unit;
  readonly task: Experiment;
  readonly start: number;
  readonly attempts: readonly Attempt[];
  /** How many improvements the module had had. */
  readonly generation: number;
  /** The folder that it reads a snapshot from. */
  readonly reads?: string;
}

/** The search's state for one module. It plans the trials, and spends them where they promise most. */
export class Unit {
  /** What its latest trial promised for its cost. 0 if nothing is left to try. */
  promise = Infinity;
  /** With a command: the object that the best versions make. */
  object: string | undefined;
  private readonly startWeight: number;
  private readonly wholeWork: number;
  private workSinceSnapshots = 0;

  constructor(
    readonly file: Input,
    private readonly objective: Objective,
    readonly survey: Omit<ExperimentResult, 'functions'>,
    readonly climbers: readonly HillClimber[],
    /** The folder with the MIR at each stop. */
    public snapshots: string,
  ) {
    this.startWeight = LEG_WEIGHT + STUB_WEIGHT * climbers.length + this.weight * SHARED_PART;
    this.wholeWork = this.workOf(IR_STOP, this.weight);
  }

  /** How many trials it takes for every function to have one. */
  get breadth(): number {
    return Math.ceil(this.weight / (CAPACITY * this.startWeight));
  }

  get generation(): number {
    return this.climbers.reduce((sum, { best }) => sum + best.number, 0);
  }

  private get weight(): number {
    return this.climbers.reduce((sum, climber) => sum + weightOf(climber), 0);
  }

  /** A function that has changed at an early stop must start every trial there, until this is done. */
  get needsSnapshots(): boolean {
    return (
      this.workSinceSnapshots >= SNAPSHOT_INTERVAL * this.wholeWork &&
      this.climbers.some(({ lastValidStop }) => lastValidStop < this.survey.stops - 1)
    );
  }

  /** Compiles every function's best version. The attempts only say which version that was. */
  planSnapshots(snapshots: string): Trial {
    this.workSinceSnapshots = 0;
    const attempts = this.climbers.map((climber) => attemptOf(climber, { moves: [] }));
    const { task, ...trial } = this.trialOf(IR_STOP, attempts);
    return { ...trial, task: { ...task, tests: undefined, snapshots } };
  }

  /** Tries what a tuning file already has for this module. */
  planResumption({ functions }: TunedModule): Trial {
    const known = new Map(functions.map(({ name, steps }) => [name, steps]));
    const attempts = this.climbers.flatMap((climber) => {
      const steps = known.get(climber.name);
      return steps ? { climber, parent: climber.best, moves: [], steps } : [];
    });
    return this.trialOf(IR_STOP, attempts);
  }

  /** `mostFunctions` limits how many take part. */
  plan(random: Random, mostFunctions: number, isWatched: boolean): Trial | undefined {
    const offers = this.climbers.flatMap((climber) => climber.offers(random));
    const density = (offer: Offer) => offer.expected / this.costOf(offer.climber);
    offers.sort((first, second) => density(second) - density(first));
    let best = { start: 0, chosen: [] as Offer[], promise: 0, work: 0 };
    for (const start of new Set(offers.map((offer) => offer.start))) {
      const chosen = new Map<HillClimber, Offer>();
      let [expected, weight] = [0, 0];
      for (const offer of offers) {
        if (offer.start < start || chosen.has(offer.climber)) continue;
        const isFull = chosen.size >= mostFunctions || weight >= CAPACITY * this.startWeight;
        if (isFull || density(offer) < (LEAST_SHARE * expected) / (weight + this.startWeight)) break;
        chosen.set(offer.climber, offer);
        expected += offer.expected;
        weight += this.costOf(offer.climber);
      }
      const work = this.workOf(start, this.objective === 'command' ? this.weight : weight);
      if (expected / work > best.promise)
        best = { start, chosen: [...chosen.values()], promise: expected / work, work };
    }
    this.promise = best.promise;
    if (best.chosen.length === 0) return undefined;
    this.workSinceSnapshots += best.work;
    const attempts = best.chosen.map((offer) => attemptOf(offer.climber, offer.take()));
    return this.trialOf(best.start, attempts, isWatched);
  }

  /** The entries of the functions that have been improved. */
  get tuned(): TunedFunction[] {
    return this.climbers
      .filter(({ best }) => Object.keys(best.steps).length > 0)
      .map(({ name, best }) => ({ name, steps: best.steps }));
  }

  /** A command needs the whole module, whichever functions change. */
  private costOf(climber: HillClimber): number {
    return this.objective === 'command' ? FUNCTION_WEIGHT : weightOf(climber);
  }

  private workOf(start: number, weight: number): number {
    const legs = this.survey.stops - Math.max(start, 0);
    return (
      legs * (this.startWeight + weight) + (start === IR_STOP ? FIRST_LEG * (LEG_WEIGHT + this.weight) : 0)
    );
  }

  private trialOf(start: number, attempts: readonly Attempt[], isWatched = false): Trial {
    const { file, objective, snapshots } = this;
    const isWhole = objective === 'command';
    const tunings = new Map(isWhole ? this.tuned.map(({ name, steps }) => [name, steps]) : []);
    const tests = new Map<string, Test>();
    for (const { climber, parent, moves, steps } of attempts) {
      const lastChange = moves.length > 0 ? Math.max(...moves.map(({ stop }) => stop)) : Infinity;
      const keys = moves.flatMap(({ label, change }) =>
        Object.keys(change.decisions ?? {}).map((key) => `${label} ${key}`),
      );
      tunings.set(climber.name, steps);
      tests.set(climber.name, {
        toBeat: isWhole ? Infinity : parent.score,
        deadEnds: parent.states.map((state, stop) => (stop >= lastChange ? state : undefined)),
        watched: isWatched ? keys : undefined,
      });
    }
    // In a whole module, every function needs its snapshot to hold.
    const first = isWhole
      ? this.climbers.reduce((least, fn) => Math.min(least, fn.lastValidStop), start)
      : start;
    const from = first === IR_STOP ? undefined : { stop: first, file: path.join(snapshots, String(first)) };
    const { optionalSteps } = this.survey;
    const task: Experiment = {
      kind: 'experiment',
      ...file,
      objective,
      optionalSteps,
      tunings,
      tests,
      from,
    };
    return {
      unit: this,
      task,
      start: first,
      attempts,
      generation: this.generation,
      reads: from && snapshots,
    };
  }
}

function weightOf({ weight }: HillClimber): number {
  return weight + FUNCTION_WEIGHT;
}

function attemptOf(climber: HillClimber, taken: Pick<Attempt, 'moves' | 'expected'>): Attempt {
  const parent = climber.best;
  return { climber, parent, ...taken, steps: applyMoves(parent.steps, taken.moves) };
}
