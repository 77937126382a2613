import { type Config, mergeOptions } from '../config/config';
import { Driver } from '../pipeline/driver';
import type { OptionValues } from '../pipeline/options';
import type { Pass } from '../pipeline/pass';
import { Pipeline } from '../pipeline/pipeline';
import type { Reporter } from '../pipeline/plugin';
import { scheduleNamed, schedulePresets } from '../pipeline/schedule';
import { Targets } from './targets';

/** A configuration made ready to run: plugins applied, passes scheduled and options checked. */
export interface Session {
  readonly config: Config;
  readonly pipeline: Pipeline;
  readonly driver: Driver;
  readonly targets: Targets;
  readonly reporters: readonly Reporter[];
  /** What the user and the presets set, by pass, plugin or reporter. */
  readonly options: Readonly<Record<string, OptionValues>>;
}

export async function openSession(config: Config): Promise<Session> {
  // Built-in plugins import the public API, which includes this file.
  const { builtInPlugins } = await import('../../plugins');
  const pipeline = new Pipeline();
  const userOptions = mergeOptions(config.options);
  for (const plugin of [...builtInPlugins, ...(config.plugins ?? [])])
    pipeline.use(plugin, userOptions[plugin.name]);

  const presets = (config.presets ?? (config.passes ? [] : ['llvm'])).map((name) =>
    pipeline.presets.get(name),
  );
  const options = mergeOptions(...presets.map((preset) => preset.options), userOptions);
  const presetPlugins = new Set(presets.flatMap((preset) => preset.plugins ?? []));
  for (const plugin of presetPlugins) pipeline.use(plugin, options[plugin.name]);
  pipeline.checkTappedNames();
  if (Object.keys(userOptions).length > 0) {
    const { validateOptions } = await import('../config/validate');
    validateOptions(userOptions, [...pipeline.passes.all, ...pipeline.reporters.all, ...pipeline.plugins]);
  }

  const reporters = [...new Set(config.reporters)].map((name) => pipeline.reporters.get(name));
  const trusted = new Set<unknown>(builtInPlugins);
  const driver = new Driver(pipeline, {
    steps: config.passes ? scheduleNamed(pipeline, config.passes) : schedulePresets(pipeline, presets),
    options,
    details: new Set(reporters.flatMap((reporter) => reporter.needs ?? [])),
    verifiesAfter: (pass: Pass) => config.verify === true || !trusted.has(pipeline.ownerOf(pass)),
  });
  return { config, pipeline, driver, targets: new Targets(pipeline, config), reporters, options };
}
