import type { ValidateFunction } from 'ajv';
import { createAjv } from '../config/ajv';
import { findFault } from '../config/schema-errors';
import type { DecisionDefinition } from '../pipeline/decision';
import { llvmPassAt } from '../pipeline/llvm-decisions';
import { type Asker, isSkippable, type Pass } from '../pipeline/pass';
import type { Pipeline } from '../pipeline/pipeline';
import { getOrCreate } from '../support/collections';
import { LocatedUsageError, SourceError } from '../support/errors';
import { Source } from '../support/source';
import { suggest } from '../support/suggest';
import { decisionOf, FORMAT_VERSION, isTunable, passOf, SCHEMA, type TunedStep, type Tuning } from './format';

type Keys = readonly (string | number)[];

const LABEL = /@(ir|ssa|unallocated|allocated|framed)(#[1-9]\d*)?$/;

const isPlace = (value: unknown) => Number.isInteger(value) && (value as number) >= 0;

const ANSWERS: Record<DecisionDefinition<unknown, unknown>['kind'], [string, (value: unknown) => boolean]> = {
  'yes-or-no': ['true or false', (value) => typeof value === 'boolean'],
  number: ['a number', Number.isFinite],
  choice: ["a candidate's place, from 0", isPlace],
  order: [
    "a list of candidates' places, from 0, each at most once",
    (value) => Array.isArray(value) && value.every(isPlace) && new Set(value).size === value.length,
  ],
};

let validateShape: ValidateFunction | undefined;

/** The text of a tuning file, checked. Every error points into it. */
export class TuningDocument {
  readonly tuning: Tuning;
  private readonly text: string;
  private readonly optionValidators = new Map<Pass, ValidateFunction>();

  constructor(
    private readonly path: string,
    text: string,
  ) {
    this.text = text.replace(/^\uFEFF/, '');
    const value = this.parse();
    const version = (value as Partial<Tuning> | null)?.version;
    if (typeof version === 'number' && version > FORMAT_VERSION) {
      const advice = `this mirpipe reads version ${FORMAT_VERSION}; upgrade it, or tune again into another file`;
      this.fail(['version'], `the tuning file is of version ${version}, and ${advice}`);
    }
    validateShape ??= createAjv().compile(SCHEMA);
    this.validate(validateShape, value, []);
    this.tuning = value as Tuning;
    if (this.tuning.passes && this.tuning.presets)
      this.fail(['passes'], "give 'presets' or 'passes', not both");
  }

  /** Checks what only the plugins know: the names of passes and decisions, and the values of options. */
  checkAgainst(pipeline: Pipeline): void {
    for (const [moduleIndex, { spares = [], functions }] of this.tuning.modules.entries()) {
      for (const [index, label] of spares.entries())
        this.checkStep(pipeline, label, { skip: true }, ['modules', moduleIndex, 'spares', index]);
      for (const [index, { steps }] of functions.entries()) {
        for (const [label, step] of Object.entries(steps))
          this.checkStep(pipeline, label, step, ['modules', moduleIndex, 'functions', index, 'steps', label]);
      }
    }
  }

  private checkStep({ passes }: Pipeline, label: string, step: TunedStep, at: Keys): void {
    const ofLlvm = llvmPassAt(label);
    if (ofLlvm && (step.skip !== undefined || step.options))
      this.fail(at, `only the decisions of LLVM's '${ofLlvm.name}' can be tuned`);
    this.checkAnswers(ofLlvm ?? this.checkPass(passes, label, step, at), step, at);
  }

  private checkPass(passes: Pipeline['passes'], label: string, step: TunedStep, at: Keys): Pass {
    const [, stage] = LABEL.exec(label) ?? [];
    if (stage === undefined) this.fail(at, "expected a pass and its stage, as in 'machine-sink@ssa'");
    const name = passOf(label);
    const pass = passes.find(name);
    const known = passes.all.map((other) => other.name);
    if (!pass) this.fail(at, `unknown pass '${name}'${suggest(name, known)}`);
    if (stage === 'ir' ? !pass.ir : !(stage in pass.stages))
      this.fail(at, `pass '${name}' cannot run at '${stage}'`);
    if (!isTunable(pass)) this.fail(at, `pass '${name}' cannot be tuned, as the program depends on it`);
    if (step.skip && !isSkippable(pass)) this.fail([...at, 'skip'], `pass '${name}' cannot be skipped`);
    if (step.options) {
      const schema = { additionalProperties: false, properties: pass.options ?? {} };
      const validate = getOrCreate(this.optionValidators, pass, () => createAjv().compile(schema));
      this.validate(validate, step.options, [...at, 'options']);
    }
    return pass;
  }

  private checkAnswers({ name, decisions = {} }: Asker, step: TunedStep, at: Keys): void {
    for (const [key, answer] of Object.entries(step.decisions ?? {})) {
      const decision = decisionOf(key);
      const fail = (message: string) => this.fail([...at, 'decisions', key], message);
      if (!Object.hasOwn(decisions, decision))
        fail(`pass '${name}' has no decision '${decision}'${suggest(decision, Object.keys(decisions))}`);
      const [expected, isValid] = ANSWERS[decisions[decision].kind];
      if (!isValid(answer)) fail(`the answer to '${decision}' must be ${expected}`);
    }
  }

  private validate(validate: ValidateFunction, value: unknown, at: Keys): void {
    const fault = findFault(validate, value, 'the tuning file', (keys) =>
      keys.slice(keys.findLastIndex((key) => !/^\d+$/.test(key))).join('.'),
    );
    if (fault) this.fail([...at, ...fault.keys], fault.message);
  }

  private parse(): unknown {
    try {
      return JSON.parse(this.text);
    } catch {
      if (this.text.includes('\0')) this.failAt(0, 'a tuning file must be JSON in UTF-8');
      // Node does not always say where.
      const { parse, printParseErrorCode } = loadLocator();
      const errors: Parameters<typeof parse>[1] = [];
      parse(this.text, errors, { disallowComments: true });
      const problem = errors[0] && printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, ' $&');
      const isCutOff = errors[0]?.offset >= this.text.trimEnd().length;
      const reason = isCutOff ? 'it ends too soon' : (problem?.toLowerCase() ?? 'invalid symbol');
      return this.failAt(errors[0]?.offset ?? 0, `the tuning file is not JSON: ${reason}`);
    }
  }

  private fail(keys: Keys, message: string): never {
    const { parseTree, findNodeAtLocation } = loadLocator();
    let node = parseTree(this.text);
    for (const key of keys)
      node = (node && findNodeAtLocation(node, [node.type === 'array' ? Number(key) : String(key)])) ?? node;
    return this.failAt((node?.parent?.type === 'property' ? node.parent : node)?.offset ?? 0, message);
  }

  private failAt(offset: number, message: string): never {
    const source = new Source(this.path, Buffer.from(this.text));
    throw new LocatedUsageError(
      new SourceError(source, Buffer.byteLength(this.text.slice(0, offset)), message),
    );
  }
}

function loadLocator(): typeof import('jsonc-parser') {
  return require('jsonc-parser');
}
