import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Compilation, type Compiled } from '../compile/compilation';
import { withoutDebugInfo } from '../compile/ir-input';
import { type Prepared, prepareIr } from '../compile/prepare';
import { Llc } from '../llvm/llc';
import { architectureOf } from '../machine/target/subtarget';
import { AMDGPU } from '../session/hazards/targets';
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
    const prepared = await prepareIr(withTuner(session, tuner), readInput(task), 'obj', signal);
    const compilation = new Compilation(prepared, { measures: measureOf(task) });
    const compiled = await compilation.run();
    keepObject(task, compiled);
    const scores = scoresOf(task, compilation);
    const outdated = compiled.functions.filter((fn) => fn.passes.some((pass) => pass.tuning === 'outdated'));
    return {
      total: compilation.figures.size?.total ?? [...scores.values()].reduce((sum, score) => sum + score, 0),
      scores,
      outdated: outdated.map(({ name }) => name),
      setAside: compiled.setAside,
    };
  }

  private async experiment(task: Experiment, signal: AbortSignal): Promise<ExperimentResult> {
    const { from, snapshots, tests, setAside } = task;
    const probe = new Probe(task);
    const session = withTuner(this.session, probe);
    const known = await this.prepare(task, signal);
    const needsIrPasses = !from && session.driver.settings.irSteps.length > 0;
    const prepared = needsIrPasses ? await prepareIr(session, known.source, 'obj', signal) : known;
    const { ir, stops } = prepared;
    const isWhole = task.objective === 'command';
    const llc = new Llc(ir.llvm, [...prepared.llc.flags, ...(isWhole ? [] : ISOLATING_FLAGS)], signal);
    // llc works out a GPU kernel's resources from its callees, and can crash if one has no code.
    const only =
      isWhole || AMDGPU.test(ir.triple)
        ? undefined
        : new Set(tests?.keys() ?? ir.functions.map(({ name }) => name));
    if (snapshots !== undefined) mkdirSync(snapshots, { recursive: true });
    const compilation = new Compilation(
      { ...prepared, session, llc },
      {
        measures: measureOf(task),
        setAside,
        from: from && { stop: from.stop, mir: new Source(from.file, readFileSync(from.file)) },
        only,
        atStop(stop, mir) {
          probe.stop = stop;
          if (snapshots !== undefined) writeFileSync(path.join(snapshots, String(stop)), mir.bytes);
        },
        afterPasses(fn) {
          if (!probe.passes(fn)) only?.delete(fn.name);
        },
      },
    );
    const compiled = await compilation.run();
    keepObject(task, compiled);
    const scores = scoresOf(task, compilation);
    return {
      functions: probe.conclude((name) => (isWhole ? 0 : scores.get(name))),
      setAside: compiled.setAside,
      stops: stops.length,
      optionalSteps: session.driver.settings.steps.flatMap(({ pass, stage, isOptional }) =>
        isOptional ? `${pass.name}@${stage}` : [],
      ),
      source: ir.module.sourceName ?? task.input,
      target: architectureOf(ir.triple),
    };
  }

  private async prepare(task: Experiment, signal: AbortSignal): Promise<Prepared> {
    const { modules } = this;
    const session = withTuner(this.session, new Probe({ ...task, tunings: new Map(), tests: new Map() }));
    const key = [task.input, ...task.optionalSteps].join('\0');
    const prepared =
      modules.get(key) ??
      (await prepareIr(session, await withoutDebugInfo(session, readInput(task), signal), 'obj', signal));
    modules.delete(key);
    modules.set(key, prepared);
    if (modules.size > MOST_MODULES_KEPT) modules.delete([...modules.keys()][0]);
    return prepared;
  }
}

function readInput({ input, copy }: AnyTask): Source {
  return new Source(input, readFileSync(copy));
}

function measureOf({ objective }: AnyTask): 'size' | 'cost' | undefined {
  return objective === 'command' ? undefined : objective;
}

function scoresOf({ objective }: AnyTask, { figures }: Compilation): ReadonlyMap<string, number> {
  return (objective === 'size' ? figures.size?.functions : figures.costs) ?? new Map();
}

function keepObject({ object }: AnyTask, { chunks }: Compiled): void {
  if (object === undefined) return;
  mkdirSync(path.dirname(object), { recursive: true });
  writeFileSync(object, Buffer.concat(chunks));
}
