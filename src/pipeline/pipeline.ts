import type { FullTap } from 'tapable';
import { getOrCreate } from '../support/collections';
import { UsageError } from '../support/errors';
import { suggest } from '../support/suggest';
import type { TargetDefinition } from '../target/target';
import type { ContextOf, Decisions, VerdictOf } from './decision';
import { DecisionHook, type TappableDecision } from './decision-hook';
import { createHooks, type Hooks } from './hooks';
import { type OptionValues, withDefaults } from './options';
import type { DecisionsOf, Pass, Passes } from './pass';
import type { Plugin, Preset, Reporter } from './plugin';
import { blame } from './plugin-error';
import { Registry } from './registry';

/** Runs a pass wherever another one runs, with no need to name it. */
export type Placement = { before: string } | { after: string };

/** What plugins add to and tap. It lasts as long as the configuration does. */
export class Pipeline {
  readonly hooks: Hooks = createHooks();
  readonly passes = new Registry<Pass>('pass');
  readonly targets = new Registry<TargetDefinition>('target');
  readonly presets = new Registry<Preset>('preset');
  readonly reporters = new Registry<Reporter>('reporter');
  /** @internal */
  readonly plugins: Plugin[] = [];
  /** @internal */
  readonly placements = new Map<Pass, Placement>();
  private readonly owners = new Map<Pass | Reporter | TargetDefinition, Plugin | undefined>();
  private readonly decisionHooks = new Map<string, Map<string, DecisionHook>>();
  private applying: Plugin | undefined;

  /** @internal */
  constructor() {
    for (const [name, hook] of Object.entries(this.hooks))
      hook.intercept({ register: (tap) => this.guard(name, tap) });
  }

  addPass<Options, Asked extends Decisions>(pass: Pass<Options, Asked>, placement?: Placement): void {
    const added = pass as unknown as Pass;
    this.passes.add(added);
    this.owners.set(added, this.applying);
    if (placement) this.placements.set(added, placement);
  }

  /** Of two targets that serve a triple, the later one is used. */
  addTarget(target: TargetDefinition): void {
    this.targets.add(target);
    this.owners.set(target, this.applying);
  }

  addPreset(preset: Preset): void {
    this.presets.add(preset);
  }

  addReporter<Options>(reporter: Reporter<Options>): void {
    this.reporters.add(reporter as Reporter);
    this.owners.set(reporter as Reporter, this.applying);
  }

  /** A waterfall hook: each tap gets the verdict so far, and returns its own. */
  decision<PassName extends keyof Passes & string, Name extends keyof DecisionsOf<PassName> & string>(
    pass: PassName,
    name: Name,
  ): TappableDecision<VerdictOf<DecisionsOf<PassName>[Name]>, ContextOf<DecisionsOf<PassName>[Name]>> {
    return this.decisionHook(pass, name).hook as never;
  }

  /** Like `decision`, for tools that go through every pass's decisions. */
  anyDecision(pass: string, name: string): TappableDecision<unknown, unknown> {
    return this.decisionHook(pass, name).hook;
  }

  /** @internal */
  use(plugin: Plugin, options: OptionValues | undefined): void {
    this.plugins.push(plugin);
    this.applying = plugin;
    try {
      plugin.apply(this, withDefaults(plugin, options));
    } catch (error) {
      blame(plugin.name, 'apply', error);
    } finally {
      this.applying = undefined;
    }
  }

  /** @internal The plugin that added something. */
  ownerOf(added: Pass | Reporter | TargetDefinition): Plugin | undefined {
    return this.owners.get(added);
  }

  /** @internal A plugin may tap a pass that a later plugin adds, so names are checked at the end. */
  checkTappedNames(): void {
    for (const [pass, hooks] of this.decisionHooks)
      for (const name of hooks.keys()) this.definitionOf(pass, name);
  }

  /** @internal */
  findDecisionHook(pass: string, name: string): DecisionHook | undefined {
    return this.decisionHooks.get(pass)?.get(name);
  }

  /** @internal */
  decisionHook(pass: string, name: string): DecisionHook {
    return getOrCreate(
      getOrCreate(this.decisionHooks, pass, () => new Map()),
      name,
      () =>
        new DecisionHook(
          pass,
          name,
          () => this.definitionOf(pass, name),
          () => this.applying?.name,
        ),
    );
  }

  private definitionOf(pass: string, name: string): Decisions[string] {
    const { decisions = {} } = this.passes.get(pass);
    if (Object.hasOwn(decisions, name)) return decisions[name];
    throw new UsageError(`pass '${pass}' has no decision '${name}'${suggest(name, Object.keys(decisions))}`);
  }

  /** Makes an exception in a tap name its plugin and hook. */
  private guard(hook: string, tap: FullTap): FullTap {
    const plugin = this.applying?.name ?? tap.name;
    const fail = (error: unknown) => blame(plugin, `hook '${hook}'`, error);
    const fn = (...values: unknown[]) => {
      try {
        const result = tap.fn(...values);
        return tap.type === 'promise' ? result.catch(fail) : result;
      } catch (error) {
        return fail(error);
      }
    };
    return { ...tap, fn };
  }
}
