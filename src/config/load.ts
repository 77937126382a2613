import path from 'node:path';
import { cosmiconfig, type Loader } from 'cosmiconfig';
import { MirpipeError, messageOf, UsageError } from '../support/errors';
import type { Config } from './config';

export interface LoadedConfig {
  readonly config: Config;
  /** Absent if there is no configuration file. */
  readonly file: string | undefined;
}

const SCRIPTS = ['.ts', '.mts', '.cts', '.js', '.mjs', '.cjs'];
const SEARCH_PLACES = [
  ...[...SCRIPTS, '.json', '.yaml'].map((extension) => `mirpipe.config${extension}`),
  'package.json',
];

const loadScript: Loader = async (file) => {
  const { createJiti } = await import('jiti');
  // `import 'mirpipe'` must give the running copy, whether or not the project has one installed.
  const jiti = createJiti(file, {
    moduleCache: false,
    virtualModules: { mirpipe: await import('../index') },
  });
  return jiti.import(file, { default: true });
};

/** Loads `file`, or else the nearest configuration between `cwd` and the root of its project. */
export async function loadConfig(file?: string, cwd: string = process.cwd()): Promise<LoadedConfig> {
  const explorer = cosmiconfig('mirpipe', {
    searchPlaces: SEARCH_PLACES,
    searchStrategy: 'project',
    loaders: Object.fromEntries(SCRIPTS.map((extension) => [extension, loadScript])),
    cache: false,
  });
  const found = await (file ? explorer.load(path.resolve(cwd, file)) : explorer.search(cwd)).catch(
    (error) => {
      throw error instanceof MirpipeError
        ? error
        : new UsageError(`cannot load ${file ?? 'the configuration'}: ${messageOf(error)}`);
    },
  );
  if (!found || found.isEmpty) return { config: {}, file: found?.filepath };
  const validation: typeof import('./validate') = await import('./validate');
  validation.validateConfig(found.config, path.relative(cwd, found.filepath));
  return {
    config: rebase(found.config, path.relative(cwd, path.dirname(found.filepath))),
    file: found.filepath,
  };
}

/** Paths in a configuration file are relative to it. */
function rebase(config: Config, folder: string): Config {
  const move = (file: string) => (file === '-' || path.isAbsolute(file) ? file : path.join(folder, file));
  const { input, output, outDir } = config;
  return {
    ...config,
    input:
      input &&
      [input]
        .flat()
        .map((pattern) => (pattern.startsWith('!') ? `!${move(pattern.slice(1))}` : move(pattern))),
    output: output && move(output),
    outDir: outDir && move(outDir),
  };
}
