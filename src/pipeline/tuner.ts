// How a tuning file, or a search for one, gets a say in the runs of passes.

import { possibleStages } from '../machine/stage';
import type { AnyFunction } from './hooks';
import type { LlvmFacts } from './llvm-decisions';
import type { OptionValues } from './options';
import type { Asker } from './pass';
import type { PassReport } from './report';
import type { Step } from './schedule';

export interface Tuner {
  /** Called with the function as the pass is about to get it. */
  overridesFor(fn: AnyFunction, step: Step): Overrides | undefined;
  /** The labels of the optional steps that it needs. It must skip each on the functions that are not to have it. */
  readonly optionalSteps: readonly string[];
  /** Whether it has nothing for this function at the optional step with this label. */
  isIdle?(name: string, label: string): boolean;
  /** The overrides for the decisions of one of LLVM's passes, as LLVM takes the function up. */
  overridesForLlvm?(facts: LlvmFacts, pass: Asker): Overrides | undefined;
  /** The labels of those of LLVM's passes that it may overrule. */
  readonly llvmSteps?: readonly string[];
  /** The tuner for the functions of one file of IR, which was compiled from `source`. */
  forInput?(path: string, source: string, triple: string | undefined): Tuner;
}

/** What differs from the configuration, for one run of a pass on one function. */
export interface Overrides {
  readonly outcome?: PassReport['tuning'];
  readonly skips?: boolean;
  readonly options?: OptionValues;
  /** Has the last word on a decision, after every plugin. Returning nothing keeps the verdict. */
  answer?(asked: Asked): unknown;
  /** The only decisions that `answer` cares about; by default all. */
  readonly decisions?: readonly string[];
}

export interface Asked {
  readonly decision: string;
  /** From LLVM's passes: what tells the question from the others about the function. */
  readonly key?: string;
  readonly question: Readonly<Record<string, unknown>>;
  /** The pass's own verdict, and what the plugins made of it. */
  readonly proposed: unknown;
  readonly verdict: unknown;
}

/** Tells a step from the others that a function goes through: `machine-cp@framed`, then `machine-cp@framed#2`. */
export function labelOf(fn: AnyFunction, { pass, stage, repeats = 0 }: Step): string {
  const at = fn.isIr ? 'ir' : (stage ?? fn.get(possibleStages)[0]);
  return `${pass.name}@${at}${repeats > 0 ? `#${repeats + 1}` : ''}`;
}
