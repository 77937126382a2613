import type { ErrorObject, ValidateFunction } from 'ajv';
import { UsageError } from '../support/errors';
import { suggest } from '../support/suggest';

/** Throws the first fault in `value`, naming its key. `root` is the key of `value` itself. */
export function check(validate: ValidateFunction, value: unknown, root: string, prefix = ''): void {
  const error = validate(value) ? undefined : validate.errors?.[0];
  if (error) throw new UsageError(prefix + describe(error, root));
}

function describe(
  { keyword, instancePath, params, message, parentSchema, data }: ErrorObject,
  root: string,
): string {
  const path = [root, ...instancePath.split('/').map((key) => key.replaceAll('~1', '/'))].filter(Boolean);
  if (keyword === 'additionalProperties') {
    const key = params.additionalProperty;
    return `unknown key '${[...path, key].join('.')}'${suggest(key, Object.keys(parentSchema?.properties ?? {}))}`;
  }
  const subject = path.length === 0 ? 'the configuration' : `'${path.join('.')}'`;
  if (keyword === 'type') return `${subject} must be ${[params.type].flat().join(' or ')}`;
  if (keyword !== 'enum') return `${subject} ${message}`;
  return `${subject} cannot be '${data}'${suggest(String(data), params.allowedValues.map(String))}`;
}
