import Ajv, { type ErrorObject } from 'ajv';
import configSchema from '../../config-schema.json';
import type { Configurable, OptionValues } from '../pipeline/options';
import { UsageError } from '../support/errors';
import { suggest } from '../support/suggest';
import type { Config } from './config';

// The schemas are small and trusted, and checking them against the meta-schema would triple the time.
const ajv = new Ajv({
  verbose: true,
  strict: false,
  meta: false,
  validateSchema: false,
  code: { optimize: false },
});

/** `origin` names the file in errors. */
export function validateConfig(config: unknown, origin: string): asserts config is Config {
  check(configSchema, config, '', `${origin}: `);
  const index = (config as Config).plugins?.findIndex((plugin) => typeof plugin.apply !== 'function') ?? -1;
  if (index >= 0) throw new UsageError(`${origin}: 'plugins.${index}.apply' must be a function`);
}

/** Checks the options that were set against the schemas of whatever has each name. */
export function validateOptions(
  options: Record<string, OptionValues>,
  owners: readonly Configurable[],
): void {
  const properties: Record<string, { type: 'object'; additionalProperties: false; properties: object }> = {};
  for (const { name, options: schemas } of owners) {
    properties[name] = {
      type: 'object',
      additionalProperties: false,
      properties: { ...properties[name]?.properties, ...schemas },
    };
  }
  check({ type: 'object', additionalProperties: false, properties }, options, 'options', '');
}

function check(schema: object, value: unknown, root: string, prefix: string): void {
  const validate = ajv.compile(schema);
  const error = validate(value) ? undefined : validate.errors?.[0];
  if (error) throw new UsageError(prefix + describe(error, root));
}

function describe(
  { keyword, instancePath, params, message, parentSchema, data }: ErrorObject,
  root: string,
): string {
  const path = [root, ...instancePath.split('/')].filter(Boolean);
  if (keyword === 'additionalProperties') {
    const key = params.additionalProperty;
    return `unknown key '${[...path, key].join('.')}'${suggest(key, Object.keys(parentSchema?.properties ?? {}))}`;
  }
  const subject = path.length === 0 ? 'the configuration' : `'${path.join('.')}'`;
  if (keyword !== 'enum') return `${subject} ${message}`;
  return `${subject} cannot be '${data}'${suggest(String(data), params.allowedValues.map(String))}`;
}
