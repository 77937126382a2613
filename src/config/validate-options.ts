import type { Configurable, OptionValues } from '../pipeline/options';
import { createAjv } from './ajv';
import { check } from './schema-errors';

/** Checks the options that were set against the schemas of whatever has each name. */
export function validateOptions(
  options: Record<string, OptionValues>,
  owners: readonly Configurable[],
): void {
  const properties: Record<string, { properties?: object; additionalProperties?: false }> = {};
  for (const { name, options: schemas } of owners) {
    // Compiling takes time, so an owner with nothing set lends only its name.
    properties[name] = options[name]
      ? { additionalProperties: false, properties: { ...properties[name]?.properties, ...schemas } }
      : {};
  }
  check(createAjv().compile({ additionalProperties: false, properties }), options, 'options');
}

/** Checks the values of one owner's options. Other keys may belong to something else of the same name. */
export function validateValues({ name, options }: Configurable, values: OptionValues): void {
  check(createAjv().compile({ properties: options }), values, `options.${name}`);
}
