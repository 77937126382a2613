import path from 'node:path';
import { cosmiconfig, defaultLoaders, type Loader } from 'cosmiconfig';
import { MirpipeError, messageOf, UsageError } from '../support/errors';
import { patternIn } from '../support/globs';
import type { Config } from './config';
import { loadNamedPlugins, type Origin } from './origin';
import { SCRIPT_EXTENSIONS } from './transpile';

export interface LoadedConfig {
  readonly config: Config;
  /** Absent if there is no configuration file. */
  readonly file: string | undefined;
}

const DATA_EXTENSIONS = ['.json', '.yaml', '.yml'] as const;

export const CONFIG_NAMES = [...SCRIPT_EXTENSIONS, ...DATA_EXTENSIONS].map(
  (extension) => `mirpipe.config${extension}`,
);

/**
 * Loads `file`, or else the nearest configuration between the current folder and the root of its project.
 * `origin` notes each file that is read, even if loading fails.
 */
export async function loadConfig(origin: Origin, file?: string): Promise<LoadedConfig> {
  const cwd = process.cwd();
  const found = await findConfig(file, cwd, origin);
  if (!found || found.isEmpty) return { config: { origin }, file: found?.filepath };
  const { filepath } = found;
  const validation: typeof import('./validate-config') = await import('./validate-config');
  validation.validateConfig(found.config, path.relative(cwd, filepath));
  for (const [index, plugin] of (found.config.plugins ?? []).entries())
    if (typeof plugin !== 'string') origin.addresses.set(plugin, { file: filepath, kind: 'config', index });
  const config = rebase(found.config, path.relative('', path.dirname(filepath)));
  return { config: await loadNamedPlugins(config, origin, filepath), file: filepath };
}

async function findConfig(file: string | undefined, cwd: string, { scripts }: Origin) {
  const loaders: Record<string, Loader> = {};
  for (const extension of SCRIPT_EXTENSIONS) loaders[extension] = (script) => scripts.importDefault(script);
  for (const extension of DATA_EXTENSIONS)
    loaders[extension] = (data, text) => defaultLoaders[extension](data, text.replace(/^\uFEFF/, ''));
  const explorer = cosmiconfig('mirpipe', {
    searchPlaces: [...CONFIG_NAMES, 'package.json'],
    searchStrategy: 'project',
    loaders,
    cache: false,
  });
  try {
    if (file !== undefined && scripts.read(path.resolve(cwd, file)) === undefined)
      throw new UsageError(`cannot read the configuration '${file}'`);
    const found = await (file === undefined ? explorer.search(cwd) : explorer.load(path.resolve(cwd, file)));
    if (found) scripts.read(found.filepath);
    return found;
  } catch (error) {
    if (error instanceof MirpipeError) throw error;
    const { filepath } = error as { filepath?: string };
    if (filepath) scripts.read(filepath);
    throw new UsageError(`cannot load ${file ?? 'the configuration'}: ${messageOf(error)}`);
  }
}

/** Paths in a configuration file are relative to it. */
function rebase(config: Config, folder: string): Config {
  const move = (file: string) => (file === '-' || path.isAbsolute(file) ? file : path.join(folder, file));
  const { input, output, outDir, depfile, llc, keepTemps, tuning } = config;
  return {
    ...config,
    input:
      input &&
      [input]
        .flat()
        .map((pattern) =>
          pattern.startsWith('!') ? `!${patternIn(folder, pattern.slice(1))}` : patternIn(folder, pattern),
        ),
    output: output && move(output),
    outDir: outDir && move(outDir),
    tuning: tuning && move(tuning),
    depfile: depfile && move(depfile),
    // A bare name is looked for on the PATH.
    llc: llc && path.basename(llc) !== llc ? move(llc) : llc,
    keepTemps: keepTemps && move(keepTemps),
  };
}
