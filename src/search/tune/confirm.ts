// A search takes shortcuts: it leaves out debug information and compiles functions apart from their
// neighbours. So nothing is saved until a real compile has shown that it is a gain.

import { getOrCreate, groupBy } from '../../support/collections';
import { MirpipeError } from '../../support/errors';
import { type Objective, passOf, type TunedModule } from '../../tuning-file/format';
import type { Command } from './command';
import type { TaskPool } from './pool';
import type { Scratch } from './scratch';
import type { Store } from './store';
import type { Input, ReplayResult } from './tasks';
import type { TranslationUnit } from './translation-unit';

/** What to save for some modules, and the objective without it and with it. */
export interface Confirmed {
  readonly units: readonly TranslationUnit[];
  readonly modules: readonly TunedModule[];
  readonly before: number;
  readonly after: number;
}

const MOST_HALVINGS = 3;
const MOST_REPAIRS = 3;

type Entries = Pick<TunedModule, 'spares' | 'functions'>;
type Built = ReplayResult & { readonly object: string | undefined };

export class Confirmer {
  /** Why tunings were given up, as the command line prints it. */
  readonly failures = new Set<string>();
  /** For each input, by the tuning that it was compiled with. */
  private readonly builds = new Map<Input, Map<string, Built>>();

  constructor(
    private readonly pool: Pick<TaskPool, 'perform'>,
    private readonly store: Pick<Store, 'find' | 'nameOf'>,
    private readonly scratch: Scratch,
    private readonly objective: Objective,
    private readonly command: Command | undefined,
  ) {}

  /** A command gives one number for all modules, so they are confirmed together. */
  confirm(units: readonly TranslationUnit[]): Promise<Confirmed[]> {
    const groups = this.command ? [units] : units.map((unit) => [unit]);
    return Promise.all(groups.filter((group) => group.length > 0).map((group) => this.chooseFor(group)));
  }

  /** Compiles an input as `mirpipe compile` would with a tuning file that has this module. */
  async build(file: Input, module?: TunedModule): Promise<Built> {
    const { pool, scratch, objective } = this;
    const known = getOrCreate(this.builds, file, () => new Map<string, Built>());
    const key = keyOf(module);
    const object = this.command && scratch.objectFor(file.input);
    const built = known.get(key) ?? {
      ...(await pool.perform({ kind: 'replay', ...file, objective, module, object })),
      object,
    };
    known.set(key, built);
    return built;
  }

  /** The best of no tuning, what the file had before, and the search's result. */
  private async chooseFor(units: readonly TranslationUnit[]): Promise<Confirmed> {
    const gainsOf = (choose: (unit: TranslationUnit) => Entries | undefined) =>
      Promise.all(units.map((unit) => this.keepGains(unit, choose(unit))));
    const [none, earlier, found] = await Promise.all([
      gainsOf(() => undefined),
      gainsOf(({ file, survey }) => this.store.find(file.input, survey.target)),
      gainsOf(({ survey, tuned }) => ({ spares: survey.optionalSteps, functions: tuned })),
    ]);
    const before = await this.weigh(units, none);
    let best = { modules: none, after: before };
    const consider = async (modules: TunedModule[]) => {
      const isLike = (others: TunedModule[]) =>
        modules.every((module, at) => keyOf(module) === keyOf(others[at]));
      if (isLike(none) || isLike(best.modules)) return;
      const after = (await this.tolerate(() => this.weigh(units, modules))) ?? Infinity;
      if (after <= best.after) best = { modules, after };
    };
    await consider(earlier);
    await consider(found);
    // A function can shrink at the cost of code that it shared with others, so those that gain most are tried alone.
    let fewer = found;
    for (let round = 0; round < MOST_HALVINGS && best.modules !== fewer && !this.command; round++) {
      fewer = fewer.map(withLargestGains);
      await consider(fewer);
    }
    return { units, before, ...best };
  }

  /** The module with only the entries that a real compile replays, and that make their functions better there. */
  private async keepGains(
    { file, survey }: TranslationUnit,
    entries: Entries | undefined,
  ): Promise<TunedModule> {
    const moduleOf = (functions: Entries['functions']) => ({
      input: this.store.nameOf(file.input),
      source: survey.source,
      target: survey.target,
      spares: functions.length > 0 && entries?.spares?.length ? entries.spares : undefined,
      functions,
    });
    if (!entries?.functions.length) return moduleOf([]);
    const plain = await this.build(file);
    let { functions } = entries;
    let tuned = await this.tolerate(() => this.build(file, moduleOf(functions)));
    // Taking one step out can outdate the next.
    for (let round = 0; round < MOST_REPAIRS && tuned?.outdated.length; round++) {
      functions = withoutOutdated(functions, tuned);
      tuned = await this.tolerate(() => this.build(file, moduleOf(functions)));
    }
    if (!tuned) return moduleOf([]);
    const { scores } = tuned;
    const outdated = new Set(tuned.outdated.map(([name]) => name));
    const gains = functions.flatMap(({ name, steps }) => {
      const [before, after] = [plain.scores.get(name), scores.get(name)];
      const isGain = before !== undefined && after !== undefined && after < before;
      return (this.command || isGain) && !outdated.has(name) ? { name, before, after, steps } : [];
    });
    return moduleOf(gains);
  }

  /** One tuning that fails must not cost the others. It is tried twice, as a terminal's Ctrl-C ends llc too. */
  private tolerate<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
    return work()
      .catch(work)
      .catch((error) => {
        if (!(error instanceof MirpipeError)) throw error;
        this.failures.add(error.format());
        return undefined;
      });
  }

  private async weigh(units: readonly TranslationUnit[], modules: readonly TunedModule[]): Promise<number> {
    const builds = await Promise.all(units.map(({ file }, index) => this.build(file, modules[index])));
    return this.command?.run(builds.map(({ object }) => object ?? '')) ?? builds[0].total;
  }
}

/** The same for two modules that compile alike. */
function keyOf({ spares = [], functions = [] }: Partial<Entries> = {}): string {
  return JSON.stringify([spares, functions.map(({ name, steps }) => [name, steps])]);
}

/** A function's other steps may gain by themselves. */
function withoutOutdated(functions: Entries['functions'], { outdated }: ReplayResult): Entries['functions'] {
  const byName = groupBy(outdated, ([name]) => name);
  return functions.flatMap((fn) => {
    const passes = byName.get(fn.name)?.map(([, pass]) => pass) ?? [];
    const steps = Object.entries(fn.steps).filter(([label]) => !passes.includes(passOf(label)));
    return steps.length > 0 ? { ...fn, steps: Object.fromEntries(steps) } : [];
  });
}

/** The better half of its entries. */
function withLargestGains(module: TunedModule): TunedModule {
  const gainOf = ({ before = 0, after = 0 }) => before - after;
  const ranked = module.functions.toSorted((first, second) => gainOf(second) - gainOf(first));
  const kept = new Set(ranked.slice(0, Math.ceil(ranked.length / 2)));
  return { ...module, functions: module.functions.filter((fn) => kept.has(fn)) };
}
