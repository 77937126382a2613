import { setTimeout as sleep } from 'node:timers/promises';
import { readBytes } from '../../session/files';
import { describeFailure } from '../../session/jobs';
import type { Session } from '../../session/session';
import { UsageError } from '../../support/errors';
import { Random } from '../../support/random';
import type { Objective } from '../../tuning-file/format';
import { LONGEST_TIMER } from '../time-limit';
import { captureBuild } from './capture';
import { Command } from './command';
import { type Confirmed, Confirmer } from './confirm';
import { type Evaluator, FunctionEvaluator, ProgramEvaluator } from './evaluators';
import { DecisionLog } from './export';
import { HillClimber } from './hill-climber';
import { MoveStatistics } from './move-statistics';
import {
  DEFAULT_SECONDS,
  type TunedFileReport,
  type TuneOptions,
  type TuneProgress,
  type TuneReport,
} from './options';
import { TaskError, type TaskPool } from './pool';
import type { Scratch } from './scratch';
import { Search } from './search';
import type { Store } from './store';
import type { Input } from './tasks';
import { TranslationUnit } from './translation-unit';

/** A long search saves what it has this often, unless that would take over a tenth of its time. */
const SAVE_MILLISECONDS = 60_000;
/** How long after a terminal's Ctrl-C has ended llc this process may hear of it. */
const SIGNAL_MILLISECONDS = 100;

/** The labels of the steps that the presets let a search add. */
function optionalStepsOf({ config, pipeline }: Session, hasIr: boolean): string[] {
  const presets = config.passes ? [] : (config.presets ?? ['llvm']).map((name) => pipeline.presets.get(name));
  const lists = presets
    .flatMap(({ spares = {} }) => Object.entries(spares))
    .filter(([stage]) => hasIr || stage !== 'ir');
  return [...new Set(lists.flatMap(([stage, names]) => names.map((name) => `${name}@${stage}`)))];
}

/** A file of IR has no copy until it is read. */
type Named = Input | { readonly input: string };

/** One call of `tune`: the first compiles, the search within its budget, and the saving of what it finds. */
export class TuneJob {
  private readonly stopper = new AbortController();
  private readonly command: Command | undefined;
  private readonly confirmer: Confirmer;
  private readonly errors = new Map<Named, string>();
  /** The time that a build takes is not counted. */
  private searchStart = 0;
  private timer: NodeJS.Timeout | undefined;
  private inputs: readonly Named[] = [];
  private units: TranslationUnit[] = [];
  private evaluator: Evaluator | undefined;
  private search: Search | undefined;

  constructor(
    private readonly options: TuneOptions,
    private readonly session: Session,
    private readonly objective: Objective,
    private readonly store: Store,
    private readonly scratch: Scratch,
    private readonly pool: TaskPool,
    private readonly start: number,
  ) {
    this.command = options.command === undefined ? undefined : new Command(options.command);
    this.confirmer = new Confirmer(pool, store, scratch, objective, this.command);
  }

  async run(inputs: readonly string[]): Promise<TuneReport> {
    const { options, stopper } = this;
    this.inputs = inputs.map((input) => ({ input }));
    const interrupt = () => this.stop('signal');
    options.signal?.addEventListener('abort', interrupt);
    if (options.signal?.aborted) interrupt();
    try {
      await this.explore();
    } catch (error) {
      await sleep(SIGNAL_MILLISECONDS);
      if (!stopper.signal.aborted) throw error;
    } finally {
      clearTimeout(this.timer);
      options.signal?.removeEventListener('abort', interrupt);
    }
    const isSpent = this.search !== undefined && this.search.trials === options.trials;
    const endedBy = stopper.signal.reason ?? (isSpent ? 'trials' : 'exhaustion');
    this.tell('confirming');
    return this.report(await this.save(), endedBy);
  }

  private async explore(): Promise<void> {
    const { options, pool, scratch, store, command } = this;
    const { signal } = this.stopper;
    const log = options.export === undefined ? undefined : new DecisionLog(options.export);
    if (options.build) this.inputs = await captureBuild(this.session, options.build, scratch, signal);
    const { inputs } = this;
    this.searchStart = Date.now();
    this.setDeadline(0);
    this.tell('starting');
    const statistics = new MoveStatistics();
    const surveyed = await Promise.all(inputs.map((input) => this.survey(input, statistics)));
    const units = surveyed.filter((unit) => unit !== undefined);
    if (command && units.length < inputs.length) return;
    const objects = units.map((unit) => unit.object ?? '');
    const evaluator = command
      ? new ProgramEvaluator(units, command, await command.run(objects, signal), signal)
      : new FunctionEvaluator(units);
    [this.units, this.evaluator] = [units, evaluator];
    if (units.length === 0) return;
    // Confirming compiles every module once or twice, as the survey did.
    const surveyMilliseconds = Date.now() - this.searchStart;
    this.setDeadline(surveyMilliseconds);
    const interval = Math.max(SAVE_MILLISECONDS, 10 * surveyMilliseconds);
    let lastSave = Date.now();

    this.search = new Search(units, {
      pool,
      evaluator,
      scratch,
      signal,
      random: new Random(options.seed ?? 1),
      trials: options.trials,
      wantsFeatures: log !== undefined,
      afterTrial: async (...outcome) => {
        log?.add(...outcome);
        this.tell('searching');
        if (Date.now() - lastSave < interval) return;
        await this.save();
        lastSave = Date.now();
      },
    });
    this.tell('searching');
    await this.search.run(
      units.flatMap((unit) => {
        const earlier = store.find(unit.file.input, unit.survey.target);
        const trial = earlier && unit.planResumption(earlier);
        return trial && trial.attempts.length > 0 ? trial : [];
      }),
    );
  }

  /** Compiles a module with no tuning, to learn what its passes ask. */
  private async survey(named: Named, statistics: MoveStatistics): Promise<TranslationUnit | undefined> {
    const { scratch, objective, session } = this;
    const { signal } = this.stopper;
    const { input } = named;
    try {
      const file =
        'copy' in named
          ? named
          : Object.assign(named, { copy: scratch.write('input', await readBytes(input)) });
      signal.throwIfAborted();
      const object = this.command && scratch.objectFor(input);
      const task = { kind: 'experiment', ...file, objective, tunings: new Map(), object } as const;
      const optionalSteps = optionalStepsOf(session, !this.options.build);
      const compiles = [this.confirmer.build(file), this.pool.perform({ ...task, optionalSteps })] as const;
      const [, { functions, ...survey }] = await Promise.all(compiles);
      const climbers = Array.from(functions)
        .filter(([, { score }]) => score !== undefined)
        .map(([name, seen]) => new HillClimber(name, seen, session, statistics));
      return Object.assign(new TranslationUnit(file, objective, survey, climbers), { object });
    } catch (error) {
      if (error instanceof UsageError) throw error;
      await sleep(SIGNAL_MILLISECONDS);
      if (!signal.aborted)
        this.errors.set(named, error instanceof TaskError ? error.message : describeFailure(input, error));
      return undefined;
    }
  }

  /** `reserve` is the time to leave for confirming, up to half of what there is. */
  private setDeadline(reserve: number): void {
    const { seconds = this.options.trials === undefined ? DEFAULT_SECONDS : Infinity } = this.options;
    const left = this.searchStart + 1000 * seconds - Date.now();
    clearTimeout(this.timer);
    if (left < LONGEST_TIMER)
      this.timer = setTimeout(() => this.stop('time'), Math.max(1, left - Math.min(reserve, left / 2)));
  }

  private stop(reason: TuneReport['endedBy']): void {
    if (this.stopper.signal.aborted) return;
    this.stopper.abort(reason);
    this.pool.cancel();
  }

  private async save(): Promise<Confirmed[]> {
    const confirmed = await this.confirmer.confirm(this.units);
    if (confirmed.length > 0) await this.store.save(confirmed.flatMap(({ modules }) => modules));
    return confirmed;
  }

  private tell(phase: TuneProgress['phase']): void {
    const { before = 0, after = 0 } = this.evaluator?.standing ?? {};
    this.options.onProgress?.({ phase, trials: this.search?.trials ?? 0, before, after });
  }

  private report(confirmed: Confirmed[], endedBy: TuneReport['endedBy']): TuneReport {
    const { trials = 0, attempts = 0, failures = [] } = this.search ?? {};
    const results = new Map<Named, Partial<TunedFileReport>>(
      confirmed.flatMap(({ units, modules, before, after }) =>
        units.map(({ file, climbers }, index) => {
          const counts = { functions: climbers.length, tuned: modules[index].functions.length };
          return [file, { ...counts, ...(!this.command && { before, after }) }] as const;
        }),
      ),
    );
    const sum = (side: 'before' | 'after') => confirmed.reduce((total, group) => total + group[side], 0);
    return {
      tuning: this.store.file,
      objective: this.objective,
      ...(confirmed.length > 0 && { before: sum('before'), after: sum('after') }),
      trials,
      attempts,
      endedBy,
      files: this.inputs.map((file) => ({
        input: file.input,
        error: this.errors.get(file),
        ...results.get(file),
      })),
      failures: [...failures, ...this.confirmer.failures],
      milliseconds: Date.now() - this.start,
    };
  }
}
