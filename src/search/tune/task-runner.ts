import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Compilation } from '../../compile/compilation';
import { type IrInput, openIr, withoutDebugInfo } from '../../compile/ir-input';
import { runPasses } from '../../compile/module';
import type { EmbeddedFunction } from '../../ir/function';
import type { IrModule } from '../../ir/module';
import { FIRST_WITH_PLUGINS } from '../../llvm/bridge';
import type { FunctionHandler, IrSize, Plan } from '../../llvm/connection';
import { runLlc } from '../../llvm/llc';
import type { LlvmPipeline } from '../../llvm/pipeline';
import { spawnTool } from '../../llvm/spawn';
import { architectureOf } from '../../machine/target/subtarget';
import { describeFailure } from '../../session/jobs';
import { type Session, withoutPasses, withTuner } from '../../session/session';
import { UsageError } from '../../support/errors';
import { Source } from '../../support/source';
import { Replay } from '../../tuning-file/replay';
import { weighObject } from './object-size';
import { Probe } from './probe';
import type { AnyTask, Experiment, ExperimentResult, Replaying, ReplayResult, Reply } from './tasks';

/** With these, a function's size does not depend on which others are compiled with it. */
const ISOLATING_FLAGS = ['-function-sections', '-enable-machine-outliner=never'];
const MOST_MODULES_KEPT = 8;

/** A module without its debug information, which changes no code and would take most of the time. */
interface Prepared {
  readonly asBitcode: IrInput;
  text?: Source;
}

/** Carries out a search's tasks on one thread. */
export class TaskRunner {
  /** By copy, the latest used last. */
  private readonly modules = new Map<string, Prepared>();
  private readonly controllers = new Set<AbortController>();

  constructor(private readonly session: Session) {}

  async perform(task: AnyTask): Promise<Reply> {
    const controller = new AbortController();
    this.controllers.add(controller);
    try {
      const { signal } = controller;
      return {
        result: await (task.kind === 'replay' ? this.replay(task, signal) : this.experiment(task, signal)),
      };
    } catch (error) {
      if (error instanceof UsageError) return { failure: error.message, isUsage: true };
      return { failure: describeFailure(task.input, error) };
    } finally {
      this.controllers.delete(controller);
    }
  }

  cancel(): void {
    for (const controller of this.controllers) controller.abort();
  }

  private async replay(task: Replaying, signal: AbortSignal): Promise<ReplayResult> {
    const { session } = this;
    const tuner = task.module && new Replay([task.module], '', session.config.mtriple, true);
    const input = await open(withTuner(session, tuner), task, readInput(task), signal);
    const { bytes, compilation } = await runPasses(input, { measuresCost: task.objective === 'cost' });
    const { scores, total } = await evaluate(task, input, bytes, compilation);
    const outdated = [...input.reports, ...compilation.functions].flatMap(({ name, passes }) =>
      passes.filter(({ tuning }) => tuning === 'outdated').map(({ pass }) => [name, pass] as const),
    );
    return { total, scores, outdated };
  }

  private async experiment(task: Experiment, signal: AbortSignal): Promise<ExperimentResult> {
    const probe = new Probe(task);
    const session = withTuner(this.session, probe);
    const prepared = await this.prepare(task, signal);
    let input: IrInput = { ...prepared.asBitcode, session, signal };
    if (runsOnIr(session, task)) {
      prepared.text ??= await withoutDebugInfo(session, readInput(task), signal);
      input = await open(session, task, prepared.text, signal);
    }
    const isWhole = task.objective === 'command';
    const flags = [...input.flags, ...(isWhole ? [] : ISOLATING_FLAGS)];
    if (task.tests && input.llvm.major >= FIRST_WITH_PLUGINS) flags.push('-disable-verify');
    const compilation = new ProbedCompilation(session, task, probe);
    const { bytes } = await runLlc({ ...input, flags }, compilation);
    const { scores, sizes } = await evaluate(task, input, bytes, compilation);
    return {
      functions: probe.conclude(sizes, (name) => (isWhole ? 0 : scores.get(name))),
      optionalSteps: session.driver.settings.steps.flatMap(({ pass, stage, isOptional }) =>
        isOptional ? `${pass.name}@${stage}` : [],
      ),
      source: compilation.source ?? task.input,
      target: architectureOf(compilation.pipeline.machine.triple),
    };
  }

  private async prepare(task: Experiment, signal: AbortSignal): Promise<Prepared> {
    const { modules } = this;
    let prepared = modules.get(task.copy);
    if (!prepared) {
      const opened = await open(withoutPasses(this.session), task, readInput(task), signal);
      const { bytes, start } = opened.source;
      const input = bytes.subarray(start);
      const { stdout } = await spawnTool(opened.llvm.tool('opt'), ['-strip-debug', '-f'], { input, signal });
      const source = new Source(task.input, stdout);
      prepared = { asBitcode: { ...opened, source, original: source } };
    }
    modules.delete(task.copy);
    modules.set(task.copy, prepared);
    if (modules.size > MOST_MODULES_KEPT) modules.delete([...modules.keys()][0]);
    return prepared;
  }
}

/** Compiles only the functions under test, and tells the probe where each is. */
class ProbedCompilation extends Compilation {
  source: string | undefined;

  constructor(
    session: Session,
    private readonly task: Experiment,
    private readonly probe: Probe,
  ) {
    super(session, task.input, { measuresCost: task.objective === 'cost' });
  }

  override async plan(pipeline: LlvmPipeline): Promise<Plan> {
    const { objective, tests } = this.task;
    this.probe.llvm = pipeline;
    return {
      ...(await super.plan(pipeline)),
      only: objective === 'command' ? [] : [...(tests?.keys() ?? [])],
    };
  }

  override start(ir: EmbeddedFunction, size: IrSize): FunctionHandler | undefined {
    const { probe } = this;
    const handler = super.start(ir, size);
    if (!handler) return undefined;
    return {
      target: handler.target,
      decide: handler.decide,
      watch: handler.watch?.bind(handler),
      get route() {
        return probe.canLeave(ir.name) ? { stops: [], skips: [] } : handler.route;
      },
      visit(fn, position) {
        probe.position = position;
        handler.visit(fn, position);
      },
    };
  }

  override finish(module: IrModule): void {
    this.source = module.sourceName;
  }
}

/** The first compile of a module does, so that its steps on IR are seen. */
function runsOnIr({ driver }: Session, { tests, tunings }: Experiment): boolean {
  return driver.settings.irSteps.some(
    ({ pass, isOptional }) =>
      !isOptional ||
      !tests ||
      [...tunings.values()].some((steps) => steps[`${pass.name}@ir`]?.skip === false),
  );
}

function readInput({ input, copy }: AnyTask): Source {
  return new Source(input, readFileSync(copy));
}

async function open(session: Session, { flags = [] }: AnyTask, source: Source, signal: AbortSignal) {
  const opened = await openIr(session, source, 'obj', signal);
  return { ...opened, flags: [...opened.flags, ...flags] };
}

async function evaluate(
  { objective, object }: AnyTask,
  input: IrInput,
  bytes: Buffer,
  { costs }: Compilation,
) {
  if (object !== undefined) {
    mkdirSync(path.dirname(object), { recursive: true });
    writeFileSync(object, bytes);
  }
  const { total, functions: sizes } = await weighObject(input.llvm, bytes, input.signal);
  if (objective === 'size') return { sizes, scores: sizes, total };
  return { sizes, scores: costs, total: [...costs.values()].reduce((sum, cost) => sum + cost, 0) };
}
