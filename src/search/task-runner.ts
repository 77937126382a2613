import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { type IrInput, openIr, withoutDebugInfo } from '../compile/ir-input';
import { measureSize } from '../compile/measure';
import { runPasses } from '../compile/module';
import { TextModule } from '../ir/text';
import { architectureOf } from '../machine/target/subtarget';
import { describeFailure } from '../session/jobs';
import { type Session, withTuner } from '../session/session';
import { UsageError } from '../support/errors';
import { Source } from '../support/source';
import { Replay } from '../tuning-file/replay';
import { Probe } from './probe';
import type { AnyTask, Experiment, ExperimentResult, Replaying, ReplayResult, Reply } from './tasks';

/** With these, a function's size does not depend on which others are compiled with it. */
const ISOLATING_FLAGS = ['-function-sections', '-enable-machine-outliner=never'];
const MOST_MODULES_KEPT = 8;

/** Carries out a search's tasks on one thread. */
export class TaskRunner {
  /** By input, the latest used last. Debug information changes no code, and would take most of the time. */
  private readonly modules = new Map<string, Source>();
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
    const input = await openIr(withTuner(session, tuner), readInput(task), 'obj', signal);
    const { compilation, scores, total } = await compile(task, input);
    const outdated = compilation.functions.filter((fn) =>
      fn.passes.some((pass) => pass.tuning === 'outdated'),
    );
    return { total, scores, outdated: outdated.map(({ name }) => name) };
  }

  private async experiment(task: Experiment, signal: AbortSignal): Promise<ExperimentResult> {
    const probe = new Probe(task);
    const session = withTuner(this.session, probe);
    const source = await this.withoutDebugInfo(task, signal);
    const input = await openIr(session, source, 'obj', signal);
    const isWhole = task.objective === 'command';
    const { compilation, scores } = await compile(task, {
      ...input,
      flags: [...input.flags, ...(isWhole ? [] : ISOLATING_FLAGS)],
    });
    return {
      functions: probe.conclude((name) => (isWhole ? 0 : scores.get(name))),
      stops: 0,
      optionalSteps: session.driver.settings.steps.flatMap(({ pass, stage, isOptional }) =>
        isOptional ? `${pass.name}@${stage}` : [],
      ),
      source: new TextModule(source).sourceName ?? task.input,
      target: architectureOf(compilation.pipeline.machine.triple),
    };
  }

  private async withoutDebugInfo(task: Experiment, signal: AbortSignal): Promise<Source> {
    const { modules } = this;
    const source = modules.get(task.input) ?? (await withoutDebugInfo(this.session, readInput(task), signal));
    modules.delete(task.input);
    modules.set(task.input, source);
    if (modules.size > MOST_MODULES_KEPT) modules.delete([...modules.keys()][0]);
    return source;
  }
}

function readInput({ input, copy }: AnyTask): Source {
  return new Source(input, readFileSync(copy));
}

async function compile({ objective, object }: AnyTask, input: IrInput) {
  const { bytes, compilation } = await runPasses(input, { measuresCost: objective === 'cost' });
  if (object !== undefined) {
    mkdirSync(path.dirname(object), { recursive: true });
    writeFileSync(object, bytes);
  }
  const size =
    objective === 'size' ? await measureSize(input, bytes, compilation.pipeline.machine) : undefined;
  const scores = size?.functions ?? compilation.costs;
  return {
    compilation,
    scores,
    total: size?.total ?? [...scores.values()].reduce((sum, score) => sum + score, 0),
  };
}
