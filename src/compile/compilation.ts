import { estimateCost } from '../analysis/cost';
import type { EmbeddedFunction } from '../ir/function';
import type { IrModule } from '../ir/module';
import type { FunctionHandler, IrSize, ModuleHandler, Plan } from '../llvm/connection';
import type { LiveFunction } from '../llvm/live-origin';
import type { LlvmPipeline } from '../llvm/pipeline';
import { standInTarget } from '../machine/target/stand-in';
import type { Target } from '../machine/target/target';
import type { MachineSubject } from '../pipeline/machine-subject';
import type { FunctionReport, PassReport } from '../pipeline/report';
import type { Step } from '../pipeline/schedule';
import { nameFunction } from '../session/selection';
import { type Session, withTuner } from '../session/session';
import type { TargetSelector } from '../session/targets';
import { getOrCreate } from '../support/collections';
import { MirpipeError } from '../support/errors';
import type { KeptMir } from './kept-mir';
import { LlvmDecisions, planDecisions } from './llvm-passes';
import { Planner, type Stop } from './plan';
import { Recorder, Recording, type Tracing } from './recording';
import { savingFailure } from './saved-function';

export interface CompilationOptions {
  /** Whether to estimate each function's cost, at the end of its way. */
  readonly measuresCost?: boolean;
  /** Ends the pipeline after the last stop that these functions need, so that the result is MIR. */
  readonly endsAfter?: readonly EmbeddedFunction[];
  /** With `endsAfter`: ends it at this position instead. */
  readonly end?: number;
  readonly keptMir?: KeptMir;
  /** Gives the stops that one function makes, in place of those planned. */
  adaptStops?(functionName: string, stops: readonly Stop[]): readonly Stop[];
  readonly tracing?: Tracing;
}

/** Runs a session's passes on one module, inside the LLVM that compiles it. */
export class Compilation implements ModuleHandler {
  /** In the module's order. */
  readonly functions: FunctionReport[] = [];
  readonly costs = new Map<string, number>();
  /** Where the pipeline was ended, if it was. */
  end: number | undefined = undefined;
  pipeline: LlvmPipeline = undefined as never;
  private planner: Planner = undefined as never;
  private selectTarget: TargetSelector | undefined = undefined;
  private readonly stopsByTarget = new Map<Target, readonly Stop[]>();
  private recording: Recording = undefined as never;
  private readonly recorders: Recorder[] = [];
  private asked: ReturnType<typeof planDecisions> = { switches: [], decisions: 0 };
  private isTunedForModule = false;

  constructor(
    private session: Session,
    readonly path: string,
    private readonly options: CompilationOptions = {},
  ) {}

  async plan(pipeline: LlvmPipeline): Promise<Plan> {
    const { session, steps } = this;
    const { endsAfter, measuresCost } = this.options;
    this.pipeline = pipeline;
    this.planner = new Planner(pipeline, session);
    this.asked = planDecisions(session, pipeline);
    this.recording = new Recording(session, pipeline, this.options.tracing);
    const needsModel =
      this.recording.needsModel ||
      steps.length + this.asked.switches.length + this.asked.decisions > 0 ||
      measuresCost ||
      session.pipeline.passes.all.some((pass) => pass.isMandatory);
    if (needsModel) this.selectTarget = await session.targets.forMachine(pipeline.machine);
    else if (this.options.tracing) {
      const standIn = standInTarget(pipeline.machine.triple);
      this.selectTarget = () => standIn;
    }
    if (endsAfter) {
      const ends = endsAfter
        .flatMap((fn) => (this.selectTarget ? this.stopsFor(this.selectTarget(fn)) : []))
        .map(({ at, replaced }) => at + replaced.size);
      this.end =
        this.options.end ??
        (ends.length > 0 ? ends.reduce((last, at) => Math.max(last, at)) : pipeline.usualPosition('ssa'));
    }
    const { stops, skips } = this.planner.positionsFor(steps.map(({ pass }) => pass));
    // With no stop at all, LLVM would not name its functions.
    return {
      stops: [...stops, ...this.costStops, ...this.recording.positions, pipeline.usualPosition('ssa')],
      skips,
      ...this.asked,
      end: this.end,
    };
  }

  start(ir: EmbeddedFunction, size: IrSize): FunctionHandler | undefined {
    const passes: PassReport[] = [];
    const names = nameFunction(this.session, ir.name, (name) =>
      ir.module.answer({ kind: 'demangled', name }),
    );
    if (!names) return undefined;
    this.functions.push({ ...names, passes });
    if (!this.selectTarget) return undefined;
    this.tuneFor(ir.module);
    const target = this.selectTarget(ir);
    const planned = this.stopsFor(target).filter((stop) => !this.isIdle(stop, ir.name));
    const stops = this.options.adaptStops?.(ir.name, planned) ?? planned;
    const replaced = stops.flatMap((stop) => [...stop.replaced.values()]);
    const ofLlvm = new LlvmDecisions(this.session, this.pipeline, ir, target, this.path, passes);
    const skips = ofLlvm.chooseSkips(
      this.asked.switches.filter((at) => !replaced.includes(at)),
      size,
    );
    const decisions = ofLlvm.bits & this.asked.decisions;
    const visit = (fn: LiveFunction, position: number, subject?: MachineSubject) => {
      for (const stop of stops)
        if (stop.at === position) passes.push(...this.runStop(fn, stop, skips, subject));
      if (this.costStops.includes(position)) this.costs.set(fn.name, estimateCost(fn));
    };
    const handler = {
      target,
      route: { stops: [...stops.map(({ at }) => at), ...this.costStops], skips, decisions },
      visit,
      decide: ofLlvm.decide,
    };
    if (!this.recording.isWanted) return handler;
    const recorder = new Recorder(this.recording, ir.name, handler, passes);
    this.recorders.push(recorder);
    return recorder;
  }

  finish(_: IrModule, printIr: () => string): void {
    for (const recorder of this.recorders) recorder.finish();
    this.options.keptMir?.finish(printIr());
  }

  /** The steps that work on machine code. */
  private get steps(): Step[] {
    const { steps, irSteps } = this.session.driver.settings;
    return steps.filter((step) => !irSteps.includes(step));
  }

  private get costStops(): number[] {
    return this.options.measuresCost ? [this.end ?? this.pipeline.finalLayout] : [];
  }

  /** Which of a tuning file's entries are for this module is known only once LLVM has shown it. */
  private tuneFor(module: IrModule): void {
    const { tuner } = this.session.driver.settings;
    if (this.isTunedForModule || !tuner?.forInput) return;
    this.isTunedForModule = true;
    this.session = withTuner(
      this.session,
      tuner.forInput(this.path, module.sourceName ?? this.path, this.pipeline.machine.triple),
    );
  }

  /** A function goes past a stop that has only optional steps, unless its tuning names one. LLVM's own then run. */
  private isIdle({ steps }: Stop, name: string): boolean {
    const { tuner, steps: all } = this.session.driver.settings;
    return steps.every(
      ({ pass, stage }) =>
        all.some((step) => step.isOptional && step.pass === pass && step.stage === stage) &&
        tuner?.isIdle?.(name, `${pass.name}@${stage}`),
    );
  }

  private stopsFor(target: Target): readonly Stop[] {
    return getOrCreate(this.stopsByTarget, target, () => {
      const { pipeline, driver } = this.session;
      const { triple } = this.pipeline.machine;
      const isWanted = ({ pass, isWantedOn }: Step) =>
        (pass.supports?.(target) ?? true) && (isWantedOn?.(target) ?? true);
      const missing = this.steps.find((step) => step.isNamed && step.pass.isRequired && !isWanted(step));
      if (missing) throw new MirpipeError(`pass '${missing.pass.name}' is not for the target '${triple}'`);
      const stops = this.planner.plan(this.steps.filter(isWanted));
      const running = [...driver.settings.irSteps, ...stops.flatMap((stop) => stop.steps)].map(
        ({ pass }) => pass,
      );
      const absent = pipeline.passes.all.find((pass) => pass.isMandatory && !running.includes(pass));
      if (absent && !this.options.endsAfter)
        throw new MirpipeError(
          `pass '${absent.name}' must run on every function, but is not among the passes for '${triple}'`,
        );
      return stops;
    });
  }

  /** Adds to `skips` the passes of LLVM's that the function can now do without. */
  private runStop(
    fn: LiveFunction,
    { at, steps, replaced }: Stop,
    skips: number[],
    subject?: MachineSubject,
  ): PassReport[] {
    this.options.keptMir?.add(this.pipeline.passes[at] ?? 'end', fn);
    const reports = savingFailure(this.session, fn, steps, () => this.session.driver.run(fn, steps, subject));
    for (const { pass } of steps) {
      const reason = reports.find((report) => report.pass === pass.name)?.skipped;
      if (reason && pass.isMandatory)
        throw fn.error(`pass '${pass.name}' cannot run on '${fn.name}': ${reason}`);
      const position = replaced.get(pass);
      if (position !== undefined && !(reason && pass.isRequired)) skips.push(position);
    }
    return reports;
  }
}
