// The compiles that a search asks for, and what they tell it. All is plain data, which can cross threads.

import type { DecisionDefinition } from '../../pipeline/decision';
import type { Answer, DecisionReport, Features } from '../../pipeline/report';
import type { Objective, TunedModule, TunedSteps } from '../../tuning-file/format';

/** A module to tune. */
export interface Input {
  /** Its file of IR, or the source that a build compiled. */
  readonly input: string;
  /** Its IR, as it was when the search began. */
  readonly copy: string;
  /** For a module of a build: the flags with which llc does what its compiler did. */
  readonly flags?: readonly string[];
}

interface Task extends Input {
  readonly objective: Objective;
  /** Where to write the object file, for the user's command. */
  readonly object?: string;
}

/** A compile that records what the passes ask, and takes every shortcut that leaves the code the same. */
export interface Experiment extends Task {
  readonly kind: 'experiment';
  readonly optionalSteps: readonly string[];
  readonly tunings: ReadonlyMap<string, TunedSteps>;
  /** The functions to report on; by default all. */
  readonly tests?: ReadonlyMap<string, Test>;
}

export interface Test {
  /** Only a function that scores less needs to be described. */
  readonly toBeat: number;
  /** By step, for those after the change: the function as it was without the change. */
  readonly earlier: Readonly<Record<string, State | undefined>>;
  /** The decisions whose features to report, each as its step's label, a space and its key. */
  readonly watched?: readonly string[];
}

/** A machine function at a stop. */
export interface State {
  readonly fingerprint: string;
  readonly instrs: number;
}

export interface ExperimentResult {
  readonly functions: ReadonlyMap<string, Observation>;
  /** Those of the experiment's optional steps that the presets lack. */
  readonly optionalSteps: readonly string[];
  readonly source: string;
  readonly target: string;
}

export interface Observation {
  /** Absent if the change came to nothing, or could not be measured. Infinite if it was given up. With a command, 0. */
  readonly score: number | undefined;
  /** About how many instructions it has. */
  readonly weight: number;
  /** Unless it has beaten its test, only those of optional steps. */
  readonly runs: readonly PassTrace[];
  /** Its tuning for the steps that ran, with fingerprints, and without what had no say. */
  readonly steps: TunedSteps;
  readonly features: ReadonlyMap<string, Pick<DecisionReport, 'features' | 'candidates' | 'proposed'>>;
}

export interface PassTrace {
  readonly label: string;
  /** It orders the steps and LLVM's passes. Those on IR that come before llc are below 0. */
  readonly position: number;
  /** For the first step at a stop. */
  readonly state?: State;
  /** For an optional step: whether the function's tuning asks for it. */
  readonly optional: 'off' | 'on' | undefined;
  changed: boolean;
  readonly questions: Question[];
}

export interface Question {
  readonly key: string;
  readonly kind: DecisionDefinition<unknown, unknown>['kind'];
  /** The verdict that the pass acted on. */
  readonly verdict: Answer;
  /** How many candidates a choice or an order has. */
  readonly candidates: number;
  /** What it shares with the questions that are likely to go the same way. */
  readonly trait: string;
  /** Where the verdict takes effect, if that is not where its step is. */
  readonly position?: number;
  /** For a priority: what it could be ordered by. */
  readonly features?: Features;
}

/** What `mirpipe compile` would do, given a tuning file with this module. */
export interface Replaying extends Task {
  readonly kind: 'replay';
  readonly module: TunedModule | undefined;
}

export interface ReplayResult {
  readonly total: number;
  readonly scores: ReadonlyMap<string, number>;
  /** Each function and pass for which an entry did not hold. */
  readonly outdated: readonly (readonly [name: string, pass: string])[];
}

export type AnyTask = Experiment | Replaying;
export type ResultOf<Asked extends AnyTask> = Asked extends Experiment ? ExperimentResult : ReplayResult;

export type Reply = { readonly result: unknown } | { readonly failure: string; readonly isUsage?: boolean };
