import { IrInstr } from '../../ir/code/instr';
import { type LlvmPipeline, withoutInstance } from '../../llvm/pipeline';
import { Instr } from '../../machine/instr';
import { candidatesOf, decode, encode } from '../../pipeline/answers';
import { describeQuestion, opcodeOf } from '../../pipeline/features';
import type { AnyFunction } from '../../pipeline/hooks';
import { LLVM_PASSES, type LlvmFacts, llvmLabelOf } from '../../pipeline/llvm-decisions';
import type { Asker } from '../../pipeline/pass';
import type { Answer } from '../../pipeline/report';
import type { Step } from '../../pipeline/schedule';
import { type Asked, labelOf, type Overrides, type Tuner } from '../../pipeline/tuner';
import { getOrCreate } from '../../support/collections';
import { fingerprintForLlvm, fingerprintOf } from '../../tuning-file/fingerprint';
import { isTunable, type TunedStep } from '../../tuning-file/format';
import { Subjects } from '../../tuning-file/subjects';
import type { Experiment, Observation, PassTrace, Question, State } from './tasks';

/** The steps at one stop stand this far apart, and LLVM's pass at that position comes after them all. */
const STEP = 1 / 1024;
const MOST_GROWTH = 1.005;
const BYTES_PER_INSTRUCTION = 4;

/** What has been seen of one function. */
class Notes {
  weight = 0;
  /** Why the rest of its way would tell nothing. */
  deadEnd: 'same' | 'larger' | undefined;
  readonly runs = new Map<string, PassTrace>();
  readonly steps = new Map<string, TunedStep>();
  readonly features = new Map<string, ReturnType<typeof describeQuestion>>();
}

/** Applies an experiment's tunings whatever their fingerprints, and notes what the passes ask. */
export class Probe implements Tuner {
  readonly llvmSteps = Object.keys(LLVM_PASSES).map(llvmLabelOf);
  /** Where LLVM has stopped, and its passes. Both are set as it goes. */
  position = -1;
  llvm: Pick<LlvmPipeline, 'passes'> = { passes: [] };
  private readonly notes = new Map<string, Notes>();
  private latest: { fn: AnyFunction; version: number; run?: PassTrace } | undefined;

  constructor(private readonly experiment: Experiment) {}

  get optionalSteps(): readonly string[] {
    return this.experiment.optionalSteps;
  }

  /** Whether the rest of the function's way would tell nothing. A command needs all of its code. */
  canLeave(name: string): boolean {
    return this.experiment.objective !== 'command' && this.notes.get(name)?.deadEnd !== undefined;
  }

  /** The first compile of a module sees every optional step. */
  isIdle(name: string, label: string): boolean {
    const { tests, tunings } = this.experiment;
    return tests !== undefined && !tunings.get(name)?.[label];
  }

  overridesFor(fn: AnyFunction, step: Step): Overrides | undefined {
    this.finishRun();
    if (!isTunable(step.pass)) return undefined;
    const label = labelOf(fn, step);
    const tuned = this.experiment.tunings.get(fn.name)?.[label];
    const { skip, options } = tuned ?? {};
    const isOff = step.isOptional === true && (!tuned || skip === true);
    const notes = this.notesOn(fn.name);
    if (!notes && !tuned) return { skips: isOff };
    const isFirstAtStop = !fn.isIr && this.latest?.fn !== fn;
    const fingerprint = isFirstAtStop || (tuned && !isOff) ? fingerprintOf(fn) : undefined;
    this.latest = { fn, version: fn.version };
    const state = isFirstAtStop && fingerprint ? { fingerprint, instrs: countInstrs(fn) } : undefined;
    if (notes && state) {
      notes.weight ||= state.instrs;
      notes.deadEnd ??= this.compare(fn.name, state, step, label);
    }
    if (this.canLeave(fn.name) && !step.pass.isRequired) return { skips: true };

    const run: PassTrace = {
      label,
      position: this.position + STEP * (notes?.runs.size ?? 0),
      state,
      optional: isOff ? 'off' : step.isOptional ? 'on' : undefined,
      changed: false,
      questions: [],
    };
    notes?.runs.set(label, run);
    if (isOff) return { skips: true };
    this.latest.run = run;
    const subjects = new Subjects(fn);
    const { answer, used } = this.listen(fn.name, step.pass, run, (asked) => subjects.keyOf(asked));
    const parts = skip ? { skip } : { skip: step.isOptional ? false : undefined, options, decisions: used };
    if (tuned) notes?.steps.set(label, { fingerprint, ...parts });
    return { skips: skip, options, answer };
  }

  overridesForLlvm({ fn }: LlvmFacts, pass: Asker): Overrides | undefined {
    const label = llvmLabelOf(pass.name);
    const tuned = this.experiment.tunings.get(fn.name)?.[label];
    const notes = this.notesOn(fn.name);
    // The scheduler asks the most and gains the least, so a trial that leaves it alone does not listen to it.
    const isIgnored = pass === LLVM_PASSES['machine-scheduler'] && this.experiment.tests !== undefined;
    if (!tuned && (!notes || isIgnored)) return undefined;
    const position = this.positionOf(pass.name);
    const run: PassTrace = { label, position, optional: undefined, changed: false, questions: [] };
    notes?.runs.set(label, run);
    const { answer, used } = this.listen(fn.name, pass, run, ({ key = '' }) => key);
    if (tuned) notes?.steps.set(label, { fingerprint: fingerprintForLlvm(fn), decisions: used });
    return { answer };
  }

  conclude(
    sizes: ReadonlyMap<string, number>,
    scoreOf: (name: string) => number | undefined,
  ): Map<string, Observation> {
    this.finishRun();
    const observations = new Map<string, Observation>();
    for (const [name, { weight, deadEnd, runs, steps, features }] of this.notes) {
      const score = deadEnd ? { same: undefined, larger: Infinity }[deadEnd] : scoreOf(name);
      const isWanted = score !== undefined && score < (this.testOf(name)?.toBeat ?? Infinity);
      observations.set(name, {
        score,
        weight: weight || Math.ceil((sizes.get(name) ?? 0) / BYTES_PER_INSTRUCTION),
        features,
        runs: [...runs.values()].filter(({ optional }) => isWanted || optional === 'on'),
        steps: Object.fromEntries(Array.from(steps).flatMap(withoutIdleParts)),
      });
    }
    return observations;
  }

  /** Late passes take most of a trial's time, and seldom win back what has been lost by then. */
  private compare(name: string, state: State, { stage }: Step, label: string): Notes['deadEnd'] {
    const { earlier, watched } = this.testOf(name) ?? {};
    const before = earlier?.[label];
    if (!before) return undefined;
    if (before.fingerprint === state.fingerprint) return 'same';
    // An export needs to say by how much.
    const mayGiveUp = this.experiment.objective === 'size' && stage === 'framed' && !watched;
    return mayGiveUp && state.instrs > before.instrs * MOST_GROWTH ? 'larger' : undefined;
  }

  /** `used` comes to hold the tuning's answers that have changed a verdict. */
  private listen(name: string, pass: Asker, run: PassTrace, keyOf: (asked: Asked) => string) {
    const { label } = run;
    const { decisions = {} } = this.experiment.tunings.get(name)?.[label] ?? {};
    const notes = this.notesOn(name);
    const watched = new Set(this.testOf(name)?.watched);
    const seen = new Set<string>();
    const used: Record<string, Answer> = {};
    const answer: Overrides['answer'] = (asked) => {
      const key = keyOf(asked);
      const verdict = decode(pass, asked, decisions[key]);
      if (verdict !== undefined) used[key] = decisions[key];
      if (!notes || seen.size === seen.add(key).size) return verdict;
      run.questions.push({
        key,
        kind: pass.decisions?.[asked.decision].kind ?? 'yes-or-no',
        verdict: encode(pass, asked, verdict ?? asked.verdict),
        candidates: candidatesOf(pass, asked)?.length ?? 0,
        ...this.classify(pass, asked),
      });
      if (watched.has(`${label} ${key}`))
        notes.features.set(`${label} ${key}`, describeQuestion(pass, asked));
      return verdict;
    };
    return { answer, used };
  }

  /** The trait is the pass or the opcode that a question is about, or else the rough size of what it is about. */
  private classify(pass: Asker, asked: Asked): Pick<Question, 'trait' | 'position' | 'features'> {
    const { question } = asked;
    if (pass === LLVM_PASSES.llvm)
      return { trait: withoutInstance(`${question.pass}`), position: this.positionOf(`${question.pass}`) };
    if (pass === LLVM_PASSES.greedy && asked.decision === 'priority')
      return { trait: '', features: describeQuestion(pass, asked).features };
    if (asked.key !== undefined) return { trait: '' };
    const values = Object.values(question);
    const instr = values.find((value) => value instanceof Instr || value instanceof IrInstr);
    if (instr) return { trait: opcodeOf(instr) };
    const figure = values.find((value) => typeof value === 'number');
    return {
      trait: figure === undefined ? '' : `${Math.sign(figure) * Math.ceil(Math.log2(1 + Math.abs(figure)))}`,
    };
  }

  private positionOf(pass: string): number {
    return this.llvm.passes.lastIndexOf(pass) + 1 - STEP;
  }

  /** Notes whether the latest pass changed its function. */
  private finishRun(): void {
    const { latest } = this;
    if (!latest?.run) return;
    latest.run.changed = latest.fn.version !== latest.version;
    latest.run = undefined;
  }

  private testOf(name: string) {
    return this.experiment.tests?.get(name);
  }

  private notesOn(name: string): Notes | undefined {
    if (this.experiment.tests?.has(name) === false) return undefined;
    return getOrCreate(this.notes, name, () => new Notes());
  }
}

function countInstrs(fn: AnyFunction): number {
  return fn.blocks.reduce((sum: number, block) => sum + block.instrs.length, 0);
}

function withoutIdleParts([label, step]: [string, TunedStep]): [string, TunedStep][] {
  const isIdle = (part: unknown) =>
    part === undefined || (typeof part === 'object' && Object.keys(part ?? {}).length === 0);
  const parts = Object.entries(step).filter(([, part]) => !isIdle(part));
  return parts.length > 1 ? [[label, Object.fromEntries(parts)]] : [];
}
