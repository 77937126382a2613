// Compiles one module with a selection of the changes, and notes those that it meets.

import { Compilation } from '../../compile/compilation';
import type { Stop } from '../../compile/plan';
import { printWholeMir } from '../../compile/saved-function';
import type { EmbeddedFunction } from '../../ir/function';
import type { IrModule } from '../../ir/module';
import type { FunctionHandler, IrSize, ModuleHandler, Plan } from '../../llvm/connection';
import type { LiveFunction } from '../../llvm/live-origin';
import type { LlvmPipeline } from '../../llvm/pipeline';
import { isSameVerdict } from '../../pipeline/decision-hook';
import { Driver } from '../../pipeline/driver';
import type { AnyFunction } from '../../pipeline/hooks';
import { type LlvmFacts, llvmLabelOf } from '../../pipeline/llvm-decisions';
import type { Asker, Pass } from '../../pipeline/pass';
import type { Step } from '../../pipeline/schedule';
import type { Asked, Overrides, Tuner } from '../../pipeline/tuner';
import type { Session } from '../../session/session';
import { Subjects } from '../../tuning-file/subjects';
import { withinTime } from '../time-limit';
import { type Change, keyOf, LLVM_STEP, runOf, type Selection } from './changes';

/** A function around one run of a pass. */
export interface Snapshots {
  before?: string;
  after?: string;
  /** A MIR file, and the passes that lead from it to `after`. */
  mir?: string;
  passes?: readonly string[];
}

/** What the modules of one run of the command share. */
export interface Trial {
  readonly selection: Selection;
  /** Passes that stay on. */
  readonly pinned: ReadonlySet<Pass>;
  /** As `Date.now()` has it. */
  readonly deadline: number;
  readonly watched: Change | undefined;
  readonly snapshots: Snapshots;
  /** By key: the changes that were on, and that may have made a difference. */
  readonly met: Map<string, Change>;
}

export class SelectiveCompilation implements ModuleHandler, Tuner {
  readonly optionalSteps = [];
  readonly llvmSteps: readonly string[];
  private readonly compilation: Compilation;
  /** The replay of the configuration's tuning file, which stays in force. */
  private replay: Tuner | undefined;
  /** Called when the pass that is running has ended, in whatever way. */
  private endPass: ((mayHaveFailed: boolean) => void) | undefined = undefined;
  /** The passes that have run at this stop. */
  private passesHere: string[] = [];
  private readonly replacing = new WeakSet<Step>();

  constructor(
    private readonly session: Session,
    readonly path: string,
    private readonly trial: Trial,
  ) {
    const { pipeline, driver } = session;
    this.replay = driver.settings.tuner;
    this.llvmSteps = [
      ...(this.replay?.llvmSteps ?? []),
      ...(trial.selection.isLlvmAlone ? [llvmLabelOf('llvm')] : []),
    ];
    const own = { ...session, driver: new Driver(pipeline, { ...driver.settings, tuner: this }) };
    this.compilation = new Compilation(own, path, {
      adaptStops: (name, stops) => this.selectStops(name, stops),
    });
  }

  async plan(pipeline: LlvmPipeline): Promise<Plan> {
    const plan = await this.compilation.plan(pipeline);
    return { ...plan, stops: [...plan.stops, ...this.watchedPositions] };
  }

  start(ir: EmbeddedFunction, size: IrSize): FunctionHandler | undefined {
    const { path, trial } = this;
    const { triple } = this.compilation.pipeline.machine;
    if (this.replay === this.session.driver.settings.tuner)
      this.replay = this.replay?.forInput?.(path, ir.module.sourceName ?? path, triple);
    const handler = this.compilation.start(ir, size);
    if (!handler) return undefined;
    const watched = trial.watched?.function === ir.name ? this.watchedPositions : [];
    return {
      target: handler.target,
      get route() {
        return { ...handler.route, stops: [...handler.route.stops, ...watched] };
      },
      decide: handler.decide,
      watch: handler.watch?.bind(handler),
      visit: (fn, position) => {
        if (position === watched[0])
          Object.assign(trial.snapshots, { before: `${fn}`, mir: printWholeMir(fn) });
        if (position === watched[1]) trial.snapshots.after = `${fn}`;
        this.passesHere = [];
        try {
          withinTime(trial.deadline - Date.now(), () => handler.visit(fn, position));
          this.finishPass();
        } finally {
          this.finishPass(true);
        }
      },
    };
  }

  finish(module: IrModule, printIr: () => string): void {
    this.compilation.finish(module, printIr);
  }

  overridesFor(fn: AnyFunction, step: Step): Overrides | undefined {
    this.finishPass();
    const { trial } = this;
    const tuned = this.replay?.overridesFor(fn, step);
    this.passesHere.push(step.pass.name);
    if (this.staysOn(step.pass) || (tuned?.skips && !this.replacing.has(step))) return tuned;
    const run = this.changeOf(fn.name, step);
    const isWatched = trial.watched !== undefined && runOf(trial.watched) === runOf(run);
    if (isWatched) {
      const mir = printWholeMir(fn as LiveFunction);
      Object.assign(trial.snapshots, { before: `${fn}`, mir, passes: [...this.passesHere] });
    }
    const { version } = fn;
    const decisions: Change[] = [];
    this.endPass = (mayHaveFailed) => {
      if (isWatched) trial.snapshots.after = `${fn}`;
      // A pass that did nothing still matters if it has kept LLVM's from running.
      if (mayHaveFailed || fn.version !== version || this.replacing.has(step))
        for (const change of [run, ...decisions]) trial.met.set(keyOf(change), change);
    };
    const subjects = new Subjects(fn);
    const counts = new Map<string, number>();
    const answer = (asked: Asked) => {
      const replayed = tuned?.answer?.(asked);
      const off = step.pass.decisions?.[asked.decision].kind === 'yes-or-no' ? false : asked.proposed;
      if (isSameVerdict(replayed ?? asked.verdict, off)) return replayed;
      const name = subjects.keyOf(asked);
      const count = (counts.get(name) ?? 0) + 1;
      counts.set(name, count);
      const change = { ...run, decision: count > 1 ? `${name} #${count}` : name };
      if (!trial.selection.has(change)) return off;
      decisions.push(change);
      return replayed;
    };
    return { ...tuned, decisions: undefined, answer };
  }

  overridesForLlvm(facts: LlvmFacts, pass: Asker): Overrides | undefined {
    const { selection, met } = this.trial;
    const tuned = this.replay?.overridesForLlvm?.(facts, pass);
    if (pass.name !== 'llvm' || !selection.isLlvmAlone) return tuned;
    const answer = (asked: Asked) => {
      const replayed = tuned?.answer?.(asked);
      if ((replayed ?? asked.verdict) === false) return replayed;
      const change = {
        file: this.path,
        function: facts.fn.name,
        pass: String(asked.question.pass),
        step: LLVM_STEP,
      };
      if (!selection.has(change)) return false;
      met.set(keyOf(change), change);
      return replayed;
    };
    return { ...tuned, decisions: undefined, answer };
  }

  private finishPass(mayHaveFailed = false): void {
    const { endPass } = this;
    this.endPass = undefined;
    endPass?.(mayHaveFailed);
  }

  /** A pass that repairs what others leave is no change of its own. */
  private staysOn(pass: Pass): boolean {
    const repairs = this.session.driver.settings.steps.some((step) =>
      step.pass.followedBy?.includes(pass.name),
    );
    return this.trial.pinned.has(pass) || (repairs && !this.trial.selection.isLlvmAlone);
  }

  private changeOf(functionName: string, { pass, stage, repeats = 0 }: Step): Change {
    const step = `${pass.name}@${stage}${repeats > 0 ? `#${repeats + 1}` : ''}`;
    return { file: this.path, function: functionName, pass: pass.name, step };
  }

  /**
   * A pass that is off gives its place back to LLVM's. That must then run in its turn, so no stop
   * may go on past a pass that it replaces.
   */
  private selectStops(functionName: string, stops: readonly Stop[]): Stop[] {
    const isOn = (step: Step) =>
      this.staysOn(step.pass) || this.trial.selection.has(this.changeOf(functionName, step));
    return stops.flatMap((stop) => {
      let { at } = stop;
      const replaced = new Map(stop.replaced);
      return stop.steps.flatMap((step): Stop[] => {
        const own = { at, steps: [step], replaced: new Map<Pass, number>() };
        if (replaced.get(step.pass) === at) {
          replaced.delete(step.pass);
          own.replaced.set(step.pass, at++);
          this.replacing.add(step);
        }
        return isOn(step) ? [own] : [];
      });
    });
  }

  /** Just before and after the watched pass of LLVM's, if it works on machine code. */
  private get watchedPositions(): number[] {
    const { watched } = this.trial;
    const { pipeline } = this.compilation;
    if (watched?.step !== LLVM_STEP || watched.file !== this.path) return [];
    const position = pipeline.passes.indexOf(watched.pass);
    return pipeline.stageAt(position) ? [position, position + 1] : [];
  }
}
