import { type Problem, verify } from '../analysis/verify';
import type { MachineFunction } from '../machine/function';
import type { prepareCheck } from './check';
import { withFault } from './fault';
import type { AnyFunction } from './hooks';
import { MachineSubject } from './machine-subject';
import { type OptionValues, withDefaults } from './options';
import type { Pass } from './pass';
import { PassRun } from './pass-run';
import type { Pipeline } from './pipeline';
import type { ReportDetail } from './plugin';
import { blame, PluginError, refusePromise } from './plugin-error';
import type { PassReport } from './report';
import type { Step } from './schedule';
import type { Subject } from './subject';
import type { Tuner } from './tuner';

export interface DriverSettings {
  readonly steps: readonly Step[];
  /** Those of the steps that work on an input of IR before llc makes MIR of it. */
  readonly irSteps: readonly Step[];
  /** What the user and the presets set, by pass. */
  readonly options: Readonly<Record<string, OptionValues>>;
  readonly details: ReadonlySet<ReportDetail>;
  readonly tuner?: Tuner;
  /** Whether to run the verifier after this pass. */
  verifiesAfter(pass: Pass): boolean;
  /** The check to make of this pass, if any. It is handed in so that a run without one never loads it. */
  checkFor(pass: Pass): typeof prepareCheck | undefined;
}

const NO_STATISTICS = Object.freeze({});

/** Runs the scheduled passes on a function. It owns hooks, timing and verification, so that passes need not. */
export class Driver {
  private readonly options: Map<Pass, OptionValues>;

  constructor(
    private readonly pipeline: Pipeline,
    readonly settings: DriverSettings,
  ) {
    this.options = new Map(
      settings.steps.map(({ pass }) => [pass, withDefaults(pass, settings.options[pass.name])]),
    );
  }

  run(
    fn: MachineFunction,
    steps = this.settings.steps,
    subject = new MachineSubject(fn, fn.origin.path),
  ): PassReport[] {
    const { hooks } = this.pipeline;
    if (hooks.afterAnalysis.taps.length > 0) {
      fn.onAnalysis = ({ name }, result) => hooks.afterAnalysis.call({ fn, analysis: name, result });
    }
    return this.runSteps(subject, steps);
  }

  runSteps(subject: Subject, steps: readonly Step[]): PassReport[] {
    const { fn } = subject;
    try {
      this.pipeline.hooks.beforeFunction.call({ fn });
      const reports = [];
      for (const step of steps) if (subject.isDue(step)) reports.push(this.runStep(subject, step));
      return reports;
    } catch (error) {
      if (error instanceof PluginError) error.subject = { path: subject.path, functionName: fn.name };
      throw error;
    }
  }

  private runStep(subject: Subject, step: Step): PassReport {
    const { pass } = step;
    const { fn } = subject;
    const { details, tuner } = this.settings;
    const unfit = subject.findSkip(pass);
    const overrides = unfit ? undefined : tuner?.overridesFor(fn, step);
    const skip = overrides?.skips ? { skipped: 'its tuning says so' } : unfit;
    const tuning = overrides?.outcome;
    const listing = details.has('listings') ? subject.listing : undefined;
    if (skip) {
      const listings = listing && { before: listing, after: listing };
      return reportOn(pass, false, 0, {}, { tuning, ...skip, listings });
    }

    const options = this.options.get(pass) ?? {};
    const context = new PassRun(this.pipeline, pass, subject, options, details, overrides);
    const before = details.has('snapshots') ? fn.toString() : undefined;
    const finishChecks = fn.isIr ? undefined : this.prepareChecks(fn, pass);
    const { version } = fn;
    const start = process.hrtime.bigint();
    try {
      refusePromise(subject.run(pass, context));
    } catch (error) {
      this.explainFailure(fn, pass, error);
    }
    const milliseconds = Number(process.hrtime.bigint() - start) / 1e6;
    const changed = fn.version !== version;
    const check = changed ? finishChecks?.() : undefined;
    this.pipeline.hooks.afterPass.call({ fn, pass: pass.name, changed });
    return reportOn(pass, changed, milliseconds, context.statistics, {
      tuning,
      check,
      snapshots: changed && before !== undefined ? { before, after: fn.toString() } : undefined,
      listings: listing && { before: listing, after: subject.listing },
      remarks: context.remark && context.remarks,
      decisions: context.decisions,
    });
  }

  /** Call it before the pass, and what it returns if the pass changes the function. */
  private prepareChecks(fn: MachineFunction, pass: Pass): (() => PassReport['check']) | undefined {
    const { verifiesAfter, checkFor } = this.settings;
    const verifies = verifiesAfter(pass);
    // Most passes leave most functions alone, so the earlier state is made again later if it can be.
    const original = fn.isChanged ? undefined : fn.origin.readAgain;
    const finishCheck = checkFor(pass)?.(fn, pass, this.ownerOf(pass), original);
    if (!verifies) return finishCheck;
    const found = original ? [] : verify(fn);
    const known = new Set(found.map(describeProblem));
    return () => {
      const problems = verify(fn);
      const earlier = original && problems.length > 0 ? verify(original()) : found;
      // An older problem may be as it was, or in an instruction that the pass has since edited.
      for (const problem of earlier) known.add(describeProblem(problem));
      const problem = problems.find((later) => !known.has(describeProblem(later)));
      if (!problem) return finishCheck?.();
      const culprit = `pass '${pass.name}' of plugin '${this.ownerOf(pass)}'`;
      // One fault can hide or cause another, so only a pass that got a sound function is blamed.
      const message =
        earlier.length === 0
          ? `${culprit} broke '${fn.name}' at ${describeProblem(problem)}`
          : `'${fn.name}' was malformed before ${culprit} (${earlier[0].message}), and now is at ${describeProblem(problem)}`;
      throw withFault(fn.error(message, problem.at), {
        pass: pass.name,
        foundBy: 'verifier',
        reason: problem.message,
      });
    };
  }

  /** Passes trust operands to be what their opcodes say, so malformed input is the likeliest cause. */
  private explainFailure(fn: AnyFunction, pass: Pass, error: unknown): never {
    if (!fn.isIr && !(error instanceof PluginError))
      for (const { message, at } of verify(fn)) if (at.isAsRead) throw fn.error(message, at);
    return blame(this.ownerOf(pass), `pass '${pass.name}'`, error);
  }

  private ownerOf(pass: Pass): string {
    return this.pipeline.ownerOf(pass)?.name ?? pass.name;
  }
}

/** A build keeps every report, so one has only the fields that it needs. */
function reportOn(
  { name }: Pass,
  changed: boolean,
  milliseconds: number,
  counts: PassReport['statistics'],
  details: Partial<PassReport>,
): PassReport {
  const statistics = Object.keys(counts).length > 0 ? counts : NO_STATISTICS;
  const report = { pass: name, changed, milliseconds, statistics };
  return Object.values(details).some((detail) => detail !== undefined) ? { ...report, ...details } : report;
}

function describeProblem({ at, message }: Problem): string {
  return `'${at}': ${message}`;
}
