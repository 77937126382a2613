import { type Config, mergeOptions } from '../config/config';
import { loadNamedPlugins, type Origin } from '../config/origin';
import { Driver } from '../pipeline/driver';
import type { OptionValues } from '../pipeline/options';
import type { Pass } from '../pipeline/pass';
import { Pipeline } from '../pipeline/pipeline';
import type { Plugin, Reporter } from '../pipeline/plugin';
import { scheduleNamed, schedulePresets, stepsOnIr, withOptionalSteps } from '../pipeline/schedule';
import type { Tuner } from '../pipeline/tuner';
import { UsageError } from '../support/errors';
import { Targets } from './targets';

/** A configuration made ready to run: plugins applied, passes scheduled and options checked. */
export interface Session {
  readonly config: Config;
  /** The plugins in use that are not built in, presets' included. */
  readonly thirdParty: readonly Plugin[];
  readonly pipeline: Pipeline;
  readonly driver: Driver;
  readonly targets: Targets;
  readonly reporters: readonly Reporter[];
  /** What the user and the presets set, by pass, plugin or reporter. */
  readonly options: Readonly<Record<string, OptionValues>>;
}

/** What a session needs from the layers above it, which src/api hands down. */
export interface Host {
  loadBuiltIns(): Promise<readonly Plugin[]>;
  createOrigin(): Origin;
}

export async function openSession(host: Host, given: Config): Promise<Session> {
  const { origin = host.createOrigin() } = given;
  const loaded = given.plugins?.some((plugin) => typeof plugin === 'string')
    ? await loadNamedPlugins(given, origin)
    : given;
  const { config, createTuner } =
    loaded.tuning === undefined
      ? { config: loaded, createTuner: undefined }
      : (await import('../tuning-file/load')).loadTuning(loaded, origin, loaded.tuning);
  const builtInPlugins = await host.loadBuiltIns();
  const pipeline = new Pipeline();
  const userOptions = mergeOptions(config.options);
  const use = async (plugin: Plugin, values: OptionValues | undefined) => {
    // A plugin never sees a value that its schema forbids.
    if (plugin.options && values) (await import('../config/validate-options')).validateValues(plugin, values);
    pipeline.use(plugin, values);
  };
  const listed = new Set([...builtInPlugins, ...((config.plugins ?? []) as Plugin[])]);
  for (const plugin of listed) await use(plugin, userOptions[plugin.name]);

  const presets = (config.presets ?? (config.passes ? [] : ['llvm'])).map((name) =>
    pipeline.presets.get(name),
  );
  const options = mergeOptions(...presets.map((preset) => preset.options), userOptions);
  const presetPlugins = new Set(presets.flatMap((preset) => preset.plugins ?? []));
  for (const plugin of presetPlugins) if (!listed.has(plugin)) await use(plugin, options[plugin.name]);
  pipeline.options = options;
  pipeline.checkTappedNames();

  const reporters = [...new Set(config.reporters)].map((name) => pipeline.reporters.get(name));
  const trusted = new Set<unknown>(builtInPlugins);
  for (const preset of presets)
    if (trusted.has(pipeline.ownerOf(preset))) for (const plugin of preset.plugins ?? []) trusted.add(plugin);
  const steps = config.passes ? scheduleNamed(pipeline, config.passes) : schedulePresets(pipeline, presets);
  const mandatory = config.functions && pipeline.passes.all.find((pass) => pass.isMandatory);
  if (mandatory)
    throw new UsageError(`pass '${mandatory.name}' must run on every function, so --function cannot be used`);
  const isChecked = (pass: Pass) => config.check ?? !trusted.has(pipeline.ownerOf(pass));
  const checker = pipeline.passes.all.some(isChecked) ? await import('../pipeline/check') : undefined;
  // Validating loads ajv, which the built-in presets' options can do without.
  const foreign = presets.filter((preset) => !trusted.has(pipeline.ownerOf(preset)));
  const unchecked = mergeOptions(...foreign.map((preset) => preset.options), userOptions);
  if (Object.keys(unchecked).length > 0)
    (await import('../config/validate-options')).validateOptions(unchecked, pipeline.configurables);
  const driver = new Driver(pipeline, {
    steps,
    irSteps: stepsOnIr(steps, options),
    options,
    details: new Set(reporters.flatMap((reporter) => reporter.needs ?? [])),
    verifiesAfter: (pass: Pass) => config.verify === true || !trusted.has(pipeline.ownerOf(pass)),
    checkFor: (pass: Pass) => (isChecked(pass) ? checker?.prepareCheck : undefined),
  });
  const thirdParty = pipeline.plugins.filter((plugin) => !trusted.has(plugin));
  const targets = new Targets(pipeline, config);
  return withTuner(
    { config, thirdParty, pipeline, driver, targets, reporters, options },
    createTuner?.(pipeline),
  );
}

export function withTuner(session: Session, tuner: Tuner | undefined): Session {
  if (!tuner) return session;
  const { pipeline, driver, options } = session;
  const steps = withOptionalSteps(pipeline, driver.settings.steps, tuner.optionalSteps);
  const settings = { ...driver.settings, steps, irSteps: stepsOnIr(steps, options), tuner };
  return { ...session, driver: new Driver(pipeline, settings) };
}

/** For seeing what LLVM does by itself. */
export function withoutPasses(session: Session): Session {
  const pipeline = new Pipeline();
  return {
    ...session,
    pipeline,
    driver: new Driver(pipeline, {
      ...session.driver.settings,
      steps: [],
      irSteps: [],
      tuner: undefined,
      details: new Set(),
    }),
  };
}
