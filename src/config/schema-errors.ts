import type { ErrorObject, ValidateFunction } from 'ajv';
import { UsageError } from '../support/errors';
import { suggest } from '../support/suggest';

/** Throws the first fault in `value`, naming its key. `root` is the key of `value` itself. */
export function check(validate: ValidateFunction, value: unknown, root: string, prefix = ''): void {
  const whole = root === '' ? 'the configuration' : `'${root}'`;
  const fault = findFault(validate, value, whole, (keys) => [root, ...keys].filter(Boolean).join('.'));
  if (fault) throw new UsageError(prefix + fault.message);
}

/** The first fault, and the keys that lead to it. The message calls `value` `whole`, and its parts by `nameOf`. */
export function findFault(
  validate: ValidateFunction,
  value: unknown,
  whole: string,
  nameOf: (keys: string[]) => string,
): { keys: string[]; message: string } | undefined {
  const error = validate(value) ? undefined : validate.errors?.[0];
  if (!error) return undefined;
  const { instancePath, params, parentSchema } = error;
  const keys = instancePath
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
  if (error.keyword !== 'additionalProperties')
    return { keys, message: `${keys.length === 0 ? whole : `'${nameOf(keys)}'`} ${describe(error)}` };
  keys.push(params.additionalProperty);
  const advice = suggest(params.additionalProperty, Object.keys(parentSchema?.properties ?? {}));
  return { keys, message: `unknown key '${nameOf(keys)}'${advice}` };
}

function describe({ keyword, params, message, data }: ErrorObject): string | undefined {
  if (keyword === 'type') return `must be ${[params.type].flat().join(' or ')}`;
  if (keyword !== 'enum') return message;
  return `cannot be '${data}'${suggest(String(data), params.allowedValues.map(String))}`;
}
