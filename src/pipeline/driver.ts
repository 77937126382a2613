import { verify } from '../analysis/verify';
import type { prepareCheck } from '../check/pass';
import type { MachineFunction } from '../mir/function';
import type { Instr } from '../mir/instr';
import { isGeneric, possibleStages, STAGE_DESCRIPTIONS, type Stage } from '../mir/stage';
import { type OptionValues, withDefaults } from './options';
import type { Pass } from './pass';
import { PassRun } from './pass-run';
import type { Pipeline } from './pipeline';
import type { ReportDetail } from './plugin';
import { blame, PluginError, refusePromise } from './plugin-error';
import { Recorder } from './recorder';
import type { PassReport } from './report';
import type { Step } from './schedule';
import { SKIPPED_BY_TUNING, type Tuner } from './steering';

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
    try {
      hooks.beforeFunction.call({ fn });
      const reports = [];
      for (const step of this.settings.steps) {
        if (step.isWantedOn?.(fn.target) === false) continue;
        if (step.stage === undefined || step.stage === fn.get(possibleStages)[0])
          reports.push(this.runStep(fn, step));
      }
      return reports;
    } catch (error) {
      if (error instanceof PluginError)
        error.subject = { path: fn.document.source.path, functionName: fn.name };
      throw error;
    }
  }

  private runStep(fn: MachineFunction, step: Step): PassReport {
    const { pass } = step;
    const unfit = reasonToSkip(fn, pass);
    const steering = unfit ? undefined : this.settings.tuner?.steer(fn, step);
    const tuning = steering?.outcome && { tuning: steering.outcome };
    const skipped = steering?.skips ? SKIPPED_BY_TUNING : unfit;
    const recorder = this.settings.details.has('listings') ? Recorder.of(fn) : undefined;
    const listing = recorder?.listing;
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

    const { details, verifiesAfter, checkFor } = this.settings;
    const context = new PassRun(
      this.pipeline,
      pass,
      fn,
      this.options.get(pass) ?? {},
      details.has('remarks'),
      (instr, offset) => Recorder.of(fn).locate(instr as Instr | undefined, offset),
      steering,
    );
    const before = details.has('snapshots') ? fn.toString() : undefined;
    // A pass is not blamed for what was wrong before it.
    const knownProblems = verifiesAfter(pass) ? verify(fn).length : undefined;
    const finishCheck = checkFor(pass)?.(fn, pass, this.ownerOf(pass));
    const { version } = fn;
    const start = process.hrtime.bigint();
    try {
      refusePromise(pass.run(fn, context));
    } catch (error) {
      this.explainFailure(fn, pass, error);
    }
    const milliseconds = Number(process.hrtime.bigint() - start) / 1e6;
    const changed = fn.version !== version;
    if (changed && knownProblems !== undefined) this.verifyResult(fn, pass, knownProblems);
    const check = changed ? finishCheck?.() : undefined;
    this.pipeline.hooks.afterPass.call({ fn, pass: pass.name, changed });
    return {
      pass: pass.name,
      changed,
      milliseconds,
      statistics: context.statistics,
      check,
      snapshots: changed && before !== undefined ? { before, after: fn.toString() } : undefined,
      listings: recorder && listing && { before: listing, after: recorder.listing },
      remarks: context.remark && context.remarks,
      ...tuning,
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
  private explainFailure(fn: MachineFunction, pass: Pass, error: unknown): never {
    const problem = error instanceof PluginError ? undefined : verify(fn).find(({ at }) => at.isAsRead);
    if (problem) throw fn.error(problem.message, problem.at);
    return blame(this.ownerOf(pass), `pass '${pass.name}'`, error);
  }

  private ownerOf(pass: Pass): string {
    return this.pipeline.ownerOf(pass)?.name ?? pass.name;
  }
}

const WRONG_STAGE = 'it is not ';

/** Whether a pass skipped a function for being at another stage. */
export function isWrongStage(report: PassReport): boolean {
  return report.skipped?.startsWith(WRONG_STAGE) ?? false;
}

export function describeStages(pass: Pass): string {
  return (
    (Object.keys(pass.stages) as Stage[]).map((stage) => STAGE_DESCRIPTIONS[stage]).join(', or ') ||
    'in LLVM IR'
  );
}

function reasonToSkip(fn: MachineFunction, pass: Pass): string | undefined {
  if (isGeneric(fn)) return 'its instructions are not selected yet';
  if (pass.supports?.(fn.target) === false) return 'the pass is not for this target';
  const stages = fn.get(possibleStages);
  const fits =
    stages.length > 0 ? stages.some((stage) => stage in pass.stages) : pass.runsBetweenStages?.(fn);
  if (!fits) return WRONG_STAGE + describeStages(pass);
  if (!pass.isRequired && !pass.isMandatory && fn.ir?.has('optnone')) return 'it is marked optnone';
  return pass.skip?.(fn);
}
