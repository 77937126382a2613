// A search takes shortcuts: it leaves out debug information and compiles functions apart from their
// neighbours. So nothing is saved until a real compile has shown that it is a gain.

import { getOrCreate } from '../support/collections';
import type { Objective, TunedFunction, TunedModule } from '../tuning/format';
import type { Command } from './command';
import type { Crew } from './crew';
import type { Scratch } from './scratch';
import type { Store } from './store';
import type { ReplayResult } from './tasks';
import type { Unit } from './unit';

/** What to save for some modules, and the objective without it and with it. */
export interface Confirmed {
  readonly units: readonly Unit[];
  readonly modules: readonly TunedModule[];
  readonly before: number;
  readonly after: number;
}

type Built = ReplayResult & { readonly object: string | undefined };

export class Confirmer {
  /** For each module, by the entries that it was compiled with. */
  private readonly builds = new Map<Unit, Map<string, Built>>();

  constructor(
    private readonly crew: Pick<Crew, 'perform'>,
    private readonly store: Pick<Store, 'find' | 'nameOf'>,
    private readonly scratch: Scratch,
    private readonly objective: Objective,
    private readonly command: Command | undefined,
  ) {}

  /** A command gives one number for all modules, so they are confirmed together. */
  confirm(units: readonly Unit[]): Promise<Confirmed[]> {
    const groups = this.command ? [units] : units.map((unit) => [unit]);
    return Promise.all(groups.filter((group) => group.length > 0).map((group) => this.chooseFor(group)));
  }

  /** The best of the search's result, what the file had before, and no tuning. */
  private async chooseFor(units: readonly Unit[]): Promise<Confirmed> {
    const entriesOf = (choose: (unit: Unit) => readonly TunedFunction[]) =>
      Promise.all(units.map((unit) => this.keepGains(unit, choose(unit))));
    const [none, earlier, found] = await Promise.all([
      entriesOf(() => []),
      entriesOf((unit) => this.store.find(unit.file.input, unit.survey.target)?.functions ?? []),
      entriesOf((unit) => unit.tuned),
    ]);
    const before = await this.weigh(units, none);
    let best = { entries: none, after: before };
    for (const entries of [earlier, found]) {
      if (JSON.stringify(entries) === JSON.stringify(best.entries) || entries.flat().length === 0) continue;
      const after = await this.weigh(units, entries);
      if (after <= best.after) best = { entries, after };
    }
    const modules = units.map((unit, index) => this.moduleOf(unit, best.entries[index]));
    return { units, modules, before, after: best.after };
  }

  /** The entries that a real compile replays, and that make their functions better there. */
  private async keepGains(unit: Unit, entries: readonly TunedFunction[]): Promise<TunedFunction[]> {
    if (entries.length === 0) return [];
    const [plain, tuned] = await Promise.all([this.build(unit, []), this.build(unit, entries)]);
    const outdated = new Set(tuned.outdated);
    return entries.flatMap(({ name, steps }) => {
      const [before, after] = [plain.scores.get(name), tuned.scores.get(name)];
      const isGain =
        this.command !== undefined || (before !== undefined && after !== undefined && after < before);
      return isGain && !outdated.has(name) ? { name, before, after, steps } : [];
    });
  }

  private async weigh(units: readonly Unit[], entries: readonly TunedFunction[][]): Promise<number> {
    const builds = await Promise.all(units.map((unit, index) => this.build(unit, entries[index])));
    return this.command?.run(builds.map(({ object }) => object ?? '')) ?? builds[0].total;
  }

  private async build(unit: Unit, entries: readonly TunedFunction[]): Promise<Built> {
    const { crew, scratch, objective } = this;
    const known = getOrCreate(this.builds, unit, () => new Map<string, Built>());
    const key = JSON.stringify(entries.map(({ name, steps }) => [name, steps]));
    const object = this.command && scratch.objectFor(unit.file.input);
    const module = entries.length > 0 ? this.moduleOf(unit, entries) : undefined;
    const built = known.get(key) ?? {
      ...(await crew.perform({ kind: 'replay', ...unit.file, objective, module, object })),
      object,
    };
    known.set(key, built);
    return built;
  }

  private moduleOf({ file, survey }: Unit, functions: readonly TunedFunction[]): TunedModule {
    return { input: this.store.nameOf(file.input), source: survey.source, target: survey.target, functions };
  }
}
