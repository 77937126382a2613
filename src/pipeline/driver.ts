import { refuseUndefinedReads } from '../analysis/undefined-reads';
import { verify } from '../analysis/verify';
import type { MachineFunction } from '../machine/function';
import type { prepareCheck } from './check';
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
import { SKIPPED_BY_TUNING, type Tuner } from './steering';
import type { Subject } from './subject';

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

  run(fn: MachineFunction): PassReport[] {
    const { hooks } = this.pipeline;
    if (hooks.afterAnalysis.taps.length > 0) {
      fn.onAnalysis = ({ name }, result) => hooks.afterAnalysis.call({ fn, analysis: name, result });
    }
    if (this.settings.steps.length > 0) refuseUndefinedReads(fn);
    return this.runSteps(new MachineSubject(fn), this.settings.steps);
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
    const unfit = subject.reasonToSkip(pass);
    const steering = unfit ? undefined : tuner?.steer(fn, step);
    const tuning = steering?.outcome && { tuning: steering.outcome };
    const skipped = steering?.skips ? SKIPPED_BY_TUNING : unfit;
    const listing = details.has('listings') ? subject.listing : undefined;
    if (skipped) {
      const listings = listing && { before: listing, after: listing };
      return {
        pass: pass.name,
        changed: false,
        skipped,
        milliseconds: 0,
        statistics: {},
        listings,
        ...tuning,
      };
    }

    const options = this.options.get(pass) ?? {};
    const context = new PassRun(this.pipeline, pass, subject, options, details.has('remarks'), steering);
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
    return {
      pass: pass.name,
      changed,
      milliseconds,
      statistics: context.statistics,
      check,
      snapshots: changed && before !== undefined ? { before, after: fn.toString() } : undefined,
      listings: listing && { before: listing, after: subject.listing },
      remarks: context.remark && context.remarks,
      ...tuning,
    };
  }

  /** Call it before the pass, and what it returns if the pass changes the function. */
  private prepareChecks(fn: MachineFunction, pass: Pass): (() => PassReport['check']) | undefined {
    const { verifiesAfter, checkFor } = this.settings;
    // A pass is not blamed for what was wrong before it.
    const knownProblems = verifiesAfter(pass) ? verify(fn).length : undefined;
    const finishCheck = checkFor(pass)?.(fn, pass, this.ownerOf(pass));
    if (knownProblems === undefined) return finishCheck;
    return () => {
      this.verifyResult(fn, pass, knownProblems);
      return finishCheck?.();
    };
  }

  private verifyResult(fn: MachineFunction, pass: Pass, knownProblems: number): void {
    const problems = verify(fn);
    if (problems.length <= knownProblems) return;
    const { at, message } = problems[0];
    throw fn.error(
      `pass '${pass.name}' of plugin '${this.ownerOf(pass)}' broke '${fn.name}' at '${at}': ${message}`,
      at,
    );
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
