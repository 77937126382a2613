// The compiles that a search asks for, and what they tell it. All is plain data, which can cross threads.

import type { DecisionDefinition } from '../pipeline/decision';
import type { Answer, Objective, TunedModule, TunedSteps } from '../tuning-file/format';

/** Stands for the passes on IR, which come before llc's first stop. */
export const IR_STOP = -1;

interface Task {
  readonly input: string;
  /** The input as it was when the search began. */
  readonly copy: string;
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
  readonly from?: { readonly stop: number; readonly file: string };
  /** A folder in which to keep the MIR at each stop, under the stop's number. */
  readonly snapshots?: string;
}

export interface Test {
  /** Only a function that scores less needs to be described. */
  readonly toBeat: number;
  /** By stop: a fingerprint which shows that the change has come to nothing, and the rest can be skipped. */
  readonly deadEnds: readonly (string | undefined)[];
  /** The decisions whose features to report, each as its step's label, a space and its key. */
  readonly watched?: readonly string[];
}

export interface ExperimentResult {
  readonly functions: ReadonlyMap<string, Observation>;
  readonly stops: number;
  /** Those of the experiment's optional steps that the presets lack. */
  readonly optionalSteps: readonly string[];
  readonly source: string;
  readonly target: string;
}

export interface Observation {
  /** Absent if it reached a dead end, or could not be measured. With a command, 0. */
  readonly score: number | undefined;
  /** How many instructions it has. */
  readonly weight: number;
  /** Its fingerprint after each stop's passes. */
  readonly states: readonly (string | undefined)[];
  /** Unless it has beaten its test, only those of optional steps. */
  readonly runs: readonly PassTrace[];
  /** Its tuning for the steps that ran, with fingerprints, and without what had no say. */
  readonly steps: TunedSteps;
  readonly features: ReadonlyMap<string, DecisionRecord>;
}

export interface PassTrace {
  readonly label: string;
  readonly stop: number;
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
}

export interface DecisionRecord {
  /** The pass's own verdict. */
  readonly proposed: Answer;
  readonly features: Readonly<Record<string, string | number | boolean>>;
}

/** What `mirpipe compile` would do, given a tuning file with this module. */
export interface Replaying extends Task {
  readonly kind: 'replay';
  readonly module: TunedModule | undefined;
}

export interface ReplayResult {
  readonly total: number;
  readonly scores: ReadonlyMap<string, number>;
  /** The functions for which an entry did not hold. */
  readonly outdated: readonly string[];
}

export type AnyTask = Experiment | Replaying;
export type ResultOf<Asked extends AnyTask> = Asked extends Experiment ? ExperimentResult : ReplayResult;

export type Reply = { readonly result: unknown } | { readonly failure: string; readonly isUsage?: boolean };
