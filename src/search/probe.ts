import type { AnyFunction } from '../pipeline/hooks';
import type { Step } from '../pipeline/schedule';
import { labelOf, type Overrides, type Tuner } from '../pipeline/tuner';
import { getOrCreate } from '../support/collections';
import { candidatesOf, decode, encode } from '../tuning-file/answers';
import { fingerprintOf } from '../tuning-file/fingerprint';
import { type Answer, isTunable, type TunedStep } from '../tuning-file/format';
import { Subjects } from '../tuning-file/subjects';
import { featuresOf, traitOf } from './features';
import { type DecisionRecord, type Experiment, IR_STOP, type Observation, type PassTrace } from './tasks';

/** What has been seen of one function. */
class Notes {
  weight = 0;
  isAtDeadEnd = false;
  readonly states: (string | undefined)[] = [];
  readonly runs = new Map<string, PassTrace>();
  readonly steps = new Map<string, TunedStep>();
  readonly features = new Map<string, DecisionRecord>();
}

/** Applies an experiment's tunings whatever their fingerprints, and notes what the passes ask. */
export class Probe implements Tuner {
  stop = IR_STOP;
  private readonly notes = new Map<string, Notes>();
  /** Says whether the latest pass changed its function. */
  private finishRun = () => {};

  constructor(private readonly experiment: Experiment) {}

  get optionalSteps(): readonly string[] {
    return this.experiment.optionalSteps;
  }

  overridesFor(fn: AnyFunction, step: Step): Overrides | undefined {
    this.finishRun();
    const { pass } = step;
    if (!isTunable(pass)) return undefined;
    const label = labelOf(fn, step);
    const tuned = this.experiment.tunings.get(fn.name)?.[label];
    const { skip, options, decisions = {} } = tuned ?? {};
    const isOff = step.isOptional === true && (!tuned || skip === true);
    const notes = this.notesOn(fn);
    const optional = isOff ? 'off' : step.isOptional ? 'on' : undefined;
    const run: PassTrace = { label, stop: this.stop, optional, changed: false, questions: [] };
    notes?.runs.set(label, run);
    if (isOff || !(notes || tuned)) return { skips: isOff };
    const subjects = new Subjects(fn);
    const used: Record<string, Answer> = {};
    if (tuned) {
      const parts = skip ? { skip } : { skip: step.isOptional ? false : undefined, options, decisions: used };
      notes?.steps.set(label, { fingerprint: fingerprintOf(fn), ...parts });
    }
    const { version } = fn;
    this.finishRun = () => {
      run.changed = fn.version !== version;
      this.finishRun = () => {};
    };

    const watched = new Set(this.experiment.tests?.get(fn.name)?.watched);
    const seen = new Set<string>();
    const answer: Overrides['answer'] = (asked) => {
      const key = subjects.keyOf(asked);
      const verdict = decode(pass, asked, decisions[key]);
      if (verdict !== undefined) used[key] = decisions[key];
      if (!notes || seen.size === seen.add(key).size) return verdict;
      run.questions.push({
        key,
        kind: pass.decisions?.[asked.decision].kind ?? 'yes-or-no',
        verdict: encode(pass, asked, verdict ?? asked.verdict),
        candidates: candidatesOf(pass, asked)?.length ?? 0,
        trait: traitOf(asked),
      });
      if (watched.has(`${label} ${key}`)) {
        const record = { proposed: encode(pass, asked, asked.proposed), features: featuresOf(asked) };
        notes.features.set(`${label} ${key}`, record);
      }
      return verdict;
    };
    return { skips: skip, options, answer };
  }

  /** Called once a stop's passes have run. Says whether the function has to go on. */
  passes(fn: AnyFunction): boolean {
    this.finishRun();
    const notes = this.notesOn(fn);
    if (!notes) return false;
    const state = fingerprintOf(fn);
    notes.states[this.stop] = state;
    notes.isAtDeadEnd ||= state === this.experiment.tests?.get(fn.name)?.deadEnds[this.stop];
    return !notes.isAtDeadEnd;
  }

  conclude(scoreOf: (name: string) => number | undefined): Map<string, Observation> {
    this.finishRun();
    const observations = new Map<string, Observation>();
    for (const [name, { weight, isAtDeadEnd, states, runs, steps, features }] of this.notes) {
      const score = isAtDeadEnd ? undefined : scoreOf(name);
      const isWanted = score !== undefined && score < (this.experiment.tests?.get(name)?.toBeat ?? Infinity);
      observations.set(name, {
        score,
        weight,
        states,
        features,
        runs: [...runs.values()].filter(({ optional }) => isWanted || optional === 'on'),
        steps: Object.fromEntries(Array.from(steps).flatMap(withoutIdleParts)),
      });
    }
    return observations;
  }

  private notesOn(fn: AnyFunction): Notes | undefined {
    if (this.experiment.tests?.has(fn.name) === false) return undefined;
    const notes = getOrCreate(this.notes, fn.name, () => new Notes());
    if (notes.weight === 0) for (const block of fn.blocks) notes.weight += block.instrs.length;
    return notes;
  }
}

function withoutIdleParts([label, step]: [string, TunedStep]): [string, TunedStep][] {
  const isIdle = (part: unknown) =>
    part === undefined || (typeof part === 'object' && Object.keys(part ?? {}).length === 0);
  const parts = Object.entries(step).filter(([, part]) => !isIdle(part));
  return parts.length > 1 ? [[label, Object.fromEntries(parts)]] : [];
}
