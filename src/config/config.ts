import type { OptionValues } from '../pipeline/options';
import type { Passes, PassName } from '../pipeline/pass';
import type { Plugin } from '../pipeline/plugin';
import type { Origin } from './origin';

type OptionsOf<Owner> = Owner extends { options?: infer Schema }
  ? {
      [Name in keyof NonNullable<Schema>]?: NonNullable<Schema>[Name] extends { default: infer Value }
        ? Value
        : never;
    }
  : never;

type PassOptions = { [Name in PassName]?: OptionsOf<Passes[Name]> };

interface Options extends PassOptions {
  [owner: string]: object | undefined;
}

/** config-schema.json describes the same keys. */
export interface Config {
  /** Files and globs. */
  input?: string | readonly string[];
  /** Where the result of a single input goes. */
  output?: string;
  /** Where results go, at the inputs' paths below their common folder. */
  outDir?: string;
  /** Where to write the files that the results depend on, for Make or Ninja. */
  depfile?: string;
  /** The most threads to use. */
  jobs?: number;
  /** The passes to run, in place of any preset's. */
  passes?: readonly string[];
  /** With neither these nor `passes`, the `llvm` preset runs. */
  presets?: readonly string[];
  /** Names or patterns, mangled or not. No pass runs on any other function, and no report has it. */
  functions?: readonly string[];
  /** By the name of a pass, plugin or reporter. */
  options?: Options;
  /** A file that `mirpipe tune` wrote, to replay. */
  tuning?: string;
  /** Plugins, or the files and packages whose default exports they are. */
  plugins?: readonly (Plugin | string)[];
  reporters?: readonly string[];
  /** These three mean what llc's flags of the same names do. */
  mtriple?: string;
  mcpu?: string;
  mattr?: string;
  /** The llc to use for inputs of IR: a path, a name on the PATH, or its folder. */
  llc?: string;
  /** What llc is given, such as `-O3`. */
  llcFlags?: readonly string[];
  /** A folder in which to keep the MIR that comes to each place where passes run. */
  keepTemps?: string;
  /** Print every body from the model, in place of reusing its text. */
  reprint?: boolean;
  /** Leave out the successors, probabilities and header fields that a reader can infer. */
  simplifyMir?: boolean;
  /** Run the verifier after built-in passes too. */
  verify?: boolean;
  /** Check that passes keep what each function computes: every pass, or none. By default, third-party ones. */
  check?: boolean;
  /** @internal The files that this configuration and its plugins were loaded from. */
  origin?: Origin;
}

/** Checks the names of passes too. Plugins add theirs to `Passes`. */
export function defineConfig(config: Config & { passes?: readonly PassName[] }): Config {
  return config;
}

export function mergeOptions(...layers: (Config['options'] | undefined)[]): Record<string, OptionValues> {
  const merged: Record<string, OptionValues> = {};
  for (const layer of layers) {
    for (const [owner, values] of Object.entries(layer ?? {}))
      merged[owner] = { ...merged[owner], ...values };
  }
  return merged;
}

/** Keys that answer the same question: setting one in `overrides` drops the others from `base`. */
const ALTERNATIVES: (keyof Config)[][] = [
  ['passes', 'presets'],
  ['output', 'outDir'],
];

export function mergeConfigs(base: Config, overrides: Config): Config {
  const given = Object.entries(overrides).filter(([, value]) => value !== undefined);
  const dropped: string[] = ALTERNATIVES.filter((keys) =>
    keys.some((key) => overrides[key] !== undefined),
  ).flat();
  const kept = Object.entries(base).filter(([key]) => !dropped.includes(key));
  return {
    ...Object.fromEntries([...kept, ...given]),
    options: mergeOptions(base.options, overrides.options),
  };
}
