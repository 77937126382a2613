import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Plugin } from '../pipeline/plugin';
import { UsageError } from '../support/errors';
import type { Config } from './config';
import { type ApiLoader, Scripts } from './scripts';

/** Where a plugin can be loaded from again: a place in a module's export, or in a configuration's list. */
export interface PluginAddress {
  readonly file: string;
  readonly kind: 'module' | 'config';
  readonly index: number;
}

/** Where a configuration came from: what a depfile lists, watch mode follows and a worker loads again. */
export class Origin {
  readonly scripts: Scripts;
  readonly addresses = new Map<Plugin, PluginAddress>();

  constructor(loadApi: ApiLoader) {
    this.scripts = new Scripts(loadApi);
  }

  /** The plugin, or list of plugins, that a file exports. */
  async loadPlugins(file: string): Promise<Plugin[]> {
    const plugins = [await this.scripts.importDefault(file)].flat();
    if (!plugins.every(isPlugin)) {
      throw new UsageError(
        `${path.relative('', file)} is not a plugin: it must 'export default definePlugin({ name, apply })'`,
      );
    }
    for (const [index, plugin] of plugins.entries())
      this.addresses.set(plugin, { file, kind: 'module', index });
    return plugins;
  }
}

export function isPlugin(value: unknown): value is Plugin {
  const { name, apply } = (value ?? {}) as Partial<Plugin>;
  return typeof name === 'string' && typeof apply === 'function';
}

/** Replaces each file or package in `plugins` with what it exports. They are looked for from `importer`. */
export async function loadNamedPlugins(
  config: Config,
  origin: Origin,
  importer: string = path.resolve('[command line]'),
): Promise<Config> {
  const plugins: Plugin[] = [];
  for (const entry of config.plugins ?? []) {
    if (typeof entry !== 'string') {
      plugins.push(entry);
      continue;
    }
    // As in a shell, a file needs no './'.
    const beside = path.resolve(path.dirname(importer), entry);
    const specifier = path.extname(entry) !== '' && existsSync(beside) ? beside : entry;
    plugins.push(...(await origin.loadPlugins(origin.scripts.resolve(specifier, importer))));
  }
  return { ...config, plugins, origin };
}
