/** The JSON Schema of one option. Any keyword that ajv knows may be added. */
export interface OptionSchema<Value> {
  readonly description: string;
  readonly default: Value;
  /** The values that `mirpipe tune` may try for a pass's option. None may change what a program does. */
  readonly tune?: readonly unknown[];
  readonly [keyword: string]: unknown;
}

export type OptionsSchema<Options> = { readonly [Name in keyof Options]-?: OptionSchema<Options[Name]> };

export type OptionValues = Record<string, unknown>;

/** Anything whose options a user can set under its name. */
export interface Configurable {
  readonly name: string;
  readonly options?: OptionsSchema<object>;
}

export function withDefaults({ options = {} }: Configurable, given: OptionValues | undefined): OptionValues {
  const schemas = Object.entries(options as OptionsSchema<OptionValues>);
  return Object.fromEntries(schemas.map(([name, schema]) => [name, given?.[name] ?? schema.default]));
}
