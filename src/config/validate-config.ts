import { UsageError } from '../support/errors';
import type { Config } from './config';
import validate from './config-validator';
import { isPlugin } from './origin';
import { check } from './schema-errors';

/** `file` is named in errors. */
export function validateConfig(config: unknown, file: string): asserts config is Config {
  check(validate, config, '', `${file}: `);
  const { plugins = [] } = config as Config;
  const index = plugins.findIndex((plugin) => typeof plugin !== 'string' && !isPlugin(plugin));
  if (index >= 0) throw new UsageError(`${file}: 'plugins.${index}.apply' must be a function`);
}
