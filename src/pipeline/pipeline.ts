import { promisify } from 'node:util';
import type { FullTap } from 'tapable';
import type { Analysis } from '../machine/analysis';
import type { MachineFunction } from '../machine/function';
import type { Stage } from '../machine/stage';
import type { TargetDefinition } from '../machine/target/target';
import { getOrCreate } from '../support/collections';
import { UsageError } from '../support/errors';
import { settled } from '../support/settle';
import { suggest } from '../support/suggest';
import type { AnalysisDefinition, ConfigurableTarget } from './additions';
import type { ContextOf, Decisions, VerdictOf } from './decision';
import { DecisionHook, type TappableDecision } from './decision-hook';
import { checkEdits } from './edits';
import type { DecisionContext } from './facts';
import { createHooks, type Hooks } from './hooks';
import { LLVM_PASSES } from './llvm-decisions';
import { type Configurable, type OptionValues, withDefaults } from './options';
import type { Asker, DecisionsOf, Pass, PassName } from './pass';
import type { Plugin, Preset, Reporter } from './plugin';
import { blame, PluginError, refusePromise } from './plugin-error';
import { Registry } from './registry';

/** Runs a pass with no need to name it: wherever another one runs, or always at a stage, before the others there. */
export type Placement = { before: PassName } | { after: PassName } | { readonly stage: Stage };

/** What plugins add to and tap. It lasts as long as the configuration does. */
export class Pipeline {
  readonly hooks: Hooks = createHooks();
  readonly passes = new Registry<Pass>('pass');
  readonly targets = new Registry<TargetDefinition & Configurable>('target');
  readonly analyses = new Registry<Analysis<unknown> & Configurable & { description: string }>('analysis');
  readonly presets = new Registry<Preset>('preset');
  readonly reporters = new Registry<Reporter>('reporter');
  /** @internal */
  readonly plugins: Plugin[] = [];
  /** @internal */
  readonly placements = new Map<Pass, Placement>();
  /** @internal What the user and the presets set, by the name of its owner. */
  options: Readonly<Record<string, OptionValues>> = {};
  private readonly owners = new Map<Pass | Preset | Reporter | TargetDefinition, Plugin | undefined>();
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
  addTarget<Options>(target: ConfigurableTarget<Options>): void {
    const added = { ...target, load: () => target.load(this.optionsOf(target)) };
    this.targets.add(added);
    this.owners.set(added, this.applying);
  }

  /** Returns what to give to `fn.get`. Other plugins find it in `analyses`. */
  addAnalysis<Result, Options>(analysis: AnalysisDefinition<Result, Options>): Analysis<Result> {
    const plugin = this.applying?.name ?? analysis.name;
    const compute: Analysis<Result>['compute'] = (fn) => {
      try {
        return analysis.compute(fn, this.optionsOf(analysis));
      } catch (error) {
        return blame(plugin, `analysis '${analysis.name}'`, error);
      }
    };
    const added = { ...analysis, compute };
    this.analyses.add(added);
    return added;
  }

  addPreset(preset: Preset): void {
    this.presets.add(preset);
    this.owners.set(preset, this.applying);
  }

  addReporter<Options>(reporter: Reporter<Options>): void {
    this.reporters.add(reporter as Reporter);
    this.owners.set(reporter as Reporter, this.applying);
  }

  /** A waterfall hook: each tap gets the verdict so far, and returns its own. */
  decision<Owner extends PassName, Name extends keyof DecisionsOf<Owner> & string>(
    pass: Owner,
    name: Name,
  ): TappableDecision<
    VerdictOf<DecisionsOf<Owner>[Name]>,
    DecisionContext<ContextOf<DecisionsOf<Owner>[Name]>>
  > {
    return this.decisionHook(pass, name).hook as never;
  }

  /** Like `decision`, for tools that go through every pass's decisions. */
  anyDecision(pass: string, name: string): TappableDecision<unknown, unknown> {
    return this.decisionHook(pass, name).hook;
  }

  /** Whatever asks decisions: the passes, and then LLVM's own. */
  get askers(): Asker[] {
    return [...this.passes.all, ...Object.values(LLVM_PASSES)];
  }

  /** @internal */
  use(plugin: Plugin, options: OptionValues | undefined): void {
    this.plugins.push(plugin);
    this.applying = plugin;
    try {
      refusePromise(plugin.apply(this, withDefaults(plugin, options)));
    } catch (error) {
      // Nothing has run yet: it is the configuration that fails to load.
      throw error instanceof UsageError
        ? error
        : new UsageError(new PluginError(plugin.name, 'apply', error).message, { cause: error });
    } finally {
      this.applying = undefined;
    }
  }

  /** @internal Everything that can have options. */
  get configurables(): Configurable[] {
    return [this.passes, this.analyses, this.targets, this.reporters]
      .flatMap((registry): Configurable[] => registry.all)
      .concat(this.plugins);
  }

  /** @internal The plugin that added something. */
  ownerOf(added: Pass | Preset | Reporter | TargetDefinition): Plugin | undefined {
    return this.owners.get(added);
  }

  /** @internal A plugin may tap a pass that a later plugin adds, so names are checked at the end. */
  checkTappedNames(): void {
    for (const hooks of this.decisionHooks.values()) for (const hook of hooks.values()) hook.checkNames();
  }

  /** @internal The names of the plugins that answer a decision. */
  get deciders(): string[] {
    return [...this.decisionHooks.values()].flatMap((hooks) =>
      [...hooks.values()].flatMap((hook) => hook.plugins),
    );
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

  private optionsOf<Options>(owner: Configurable): Options {
    return withDefaults(owner, this.options[owner.name]) as Options;
  }

  private definitionOf(pass: string, name: string): Decisions[string] {
    const own = this.askers.filter((asker) => asker.name === pass);
    if (own.length === 0)
      throw new UsageError(
        `unknown pass '${pass}'${suggest(
          pass,
          this.askers.map((asker) => asker.name),
        )}`,
      );
    const decisions: Decisions = Object.assign({}, ...own.map((asker) => asker.decisions));
    if (Object.hasOwn(decisions, name)) return decisions[name];
    throw new UsageError(`pass '${pass}' has no decision '${name}'${suggest(name, Object.keys(decisions))}`);
  }

  /** Makes an exception in a tap name its plugin and hook. */
  private guard(hook: string, tap: FullTap): FullTap {
    const plugin = this.applying?.name ?? tap.name;
    const fail = (error: unknown) => blame(plugin, `hook '${hook}'`, error);
    const isAsync = tap.type !== 'sync';
    const call = tap.type === 'async' ? promisify(tap.fn) : tap.fn;
    const fn = (...values: unknown[]) => {
      try {
        const subject = (values[0] as { fn?: MachineFunction }).fn;
        const version = subject?.version ?? 0;
        const result = call(...values);
        if (subject) checkEdits(subject, version, hook);
        return isAsync ? settled(result).catch(fail) : refusePromise(result);
      } catch (error) {
        return fail(error);
      }
    };
    return { ...tap, type: isAsync ? 'promise' : 'sync', fn };
  }
}
