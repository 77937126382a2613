// What a tuning file holds. docs/tune.md describes it for users.

import type { Config } from '../config/config';
import type { OptionValues } from '../pipeline/options';
import type { Pass } from '../pipeline/pass';
import type { Answer } from '../pipeline/report';

/** Version 2 added the steps of LLVM's own passes, so a file of version 1 is read as it is. */
export const FORMAT_VERSION = 2;

export type Objective = 'size' | 'cost' | 'command';

export interface Tuning extends Pick<Config, 'presets' | 'passes'> {
  readonly version: number;
  readonly objective: Objective;
  readonly modules: readonly TunedModule[];
}

export interface TunedModule {
  /** The file of IR, relative to the tuning file. */
  readonly input: string;
  /** Its `source_filename`, by which MIR made of it is known too. */
  readonly source: string;
  /** The triple's architecture. */
  readonly target: string;
  /** The steps that are added to the presets' for this module. See `Preset.spares`. */
  readonly spares?: readonly string[];
  readonly functions: readonly TunedFunction[];
}

export interface TunedFunction {
  readonly name: string;
  /** Its size or cost without these steps and with them. They are only for people to read. */
  readonly before?: number;
  readonly after?: number;
  readonly steps: TunedSteps;
}

/** By a step's label, such as `machine-sink@ssa`. */
export type TunedSteps = Readonly<Record<string, TunedStep>>;

export interface TunedStep {
  /** Of the function as the pass gets it. */
  readonly fingerprint?: string;
  readonly skip?: boolean;
  readonly options?: OptionValues;
  /** By the decision's name and its subject, as in `sink: bb.0[3] ADD32rr, bb.0, bb.2`. */
  readonly decisions?: Readonly<Record<string, Answer>>;
}

const text = { type: 'string' };
const listOf = (items: object) => ({ type: 'array', items });
const record = (properties: object, ...required: string[]) => ({
  type: 'object',
  additionalProperties: false,
  properties,
  required,
});

const step = record(
  {
    fingerprint: text,
    skip: { type: 'boolean' },
    options: { type: 'object' },
    decisions: { type: 'object' },
  },
  'fingerprint',
);
const figure = { type: 'number' };
const steps = { type: 'object', additionalProperties: step };
const functions = listOf(record({ name: text, before: figure, after: figure, steps }, 'name', 'steps'));
const moduleKeys = { input: text, source: text, target: text, functions };

export const SCHEMA = record(
  {
    version: { type: 'integer', minimum: 1 },
    objective: { enum: ['size', 'cost', 'command'] },
    presets: listOf(text),
    passes: listOf(text),
    modules: listOf(record({ ...moduleKeys, spares: listOf(text) }, ...Object.keys(moduleKeys))),
  },
  'version',
  'objective',
  'modules',
);

export function printTuning(tuning: Tuning): string {
  // A list of names or numbers reads best on one line.
  const json = JSON.stringify(tuning, null, 2).replace(/\[\n[^[\]{}]*\n *\](?=,?$)/gm, (list) =>
    list.replace(/,\n */g, ', ').replace(/\n */g, ''),
  );
  return `${json}\n`;
}

export function passOf(label: string): string {
  return label.replace(/@[^@]*$/, '');
}

export function decisionOf(key: string): string {
  return key.split(': ', 1)[0];
}

/** A pass that changes what a function does, as hardening does, is never traded for size or speed. */
export function isTunable({ changes, isMandatory }: Pass): boolean {
  return changes !== 'behaviour' && !isMandatory;
}
