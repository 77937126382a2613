// The terms in which fields.ts describes a header.

import { suggest } from '../../support/suggest';
import { isRecord, type YamlRecord, type YamlValue } from '../header';
import type { TextFunction } from '../origin';
import type { References } from './references';

/** A walk through one field. YAML values have no positions, so the walk notes the words that it passes. */
export class FieldWalk {
  private readonly trail: string[] = [];
  private ids: Set<number> | undefined = undefined;

  constructor(
    readonly fn: TextFunction,
    readonly references: References,
    /** Whether a key that LLVM 22 does not have is an error, even if it is no misspelling. */
    private readonly refusesUnknownKeys: boolean,
    private readonly field: string,
  ) {}

  pass(word: string): void {
    this.trail.push(word);
  }

  /** Whether this is the first entry of the field with that `id`. */
  isNew(id: number): boolean {
    this.ids ??= new Set();
    return this.ids.size < this.ids.add(id).size;
  }

  unknownKey(key: string, known: string[]): void {
    const { distance } = require('fastest-levenshtein') as typeof import('fastest-levenshtein');
    const isMisspelt =
      key.length < 40 && known.some((name) => distance(name.toLowerCase(), key.toLowerCase()) <= 1);
    if (isMisspelt || this.refusesUnknownKeys)
      this.fail(`unknown key '${key}'${suggest(key.slice(0, 40), known)}`);
  }

  fail(message: string): never {
    return this.fn.origin.header.fail(this.field, message, this.trail);
  }
}

export type Rule = (value: YamlValue | undefined, walk: FieldWalk) => void;

/** `explain` says what is wrong with the text, if anything. */
export function scalar(explain: (text: string, walk: FieldWalk) => string | false | undefined): Rule {
  return (value = '', walk) => {
    if (typeof value !== 'string') return walk.fail('expected a single value');
    walk.pass(value);
    const message = explain(value, walk);
    if (message) walk.fail(message);
  };
}

export function matching(pattern: RegExp, expected: string): Rule {
  return scalar((text) => !pattern.test(text) && `expected ${expected}`);
}

export function oneOf(...words: string[]): Rule {
  return scalar((text) => !words.includes(text) && `expected one of: ${words.join(', ')}`);
}

export function optional(rule: Rule): Rule {
  return (value, walk) => value && rule(value, walk);
}

function isAbsent(value: YamlValue | undefined): boolean {
  return value === undefined || (typeof value === 'string' && /^(|~|null)$/i.test(value));
}

export function list(rule: Rule): Rule {
  return (value, walk) => {
    if (isAbsent(value)) return;
    if (!Array.isArray(value)) return walk.fail('expected a list');
    for (const item of value) rule(item, walk);
  };
}

export type Shape = Record<string, Rule>;

/** `excluded` names the keys that do not go with the record's other values. */
export function record(
  shape: Shape,
  required: string[] = [],
  excluded?: (value: YamlRecord) => string[],
): Rule {
  const rules = new Map(Object.entries(shape));
  return (value, walk) => {
    if (isAbsent(value) && required.length === 0) return;
    if (!isRecord(value)) return walk.fail('expected a mapping');
    const unwanted = excluded?.(value);
    for (const key in value) {
      walk.pass(key);
      if (unwanted?.includes(key)) walk.fail(`a ${value.type} object cannot have '${key}'`);
      const rule = rules.get(key);
      if (rule) rule(value[key] ?? undefined, walk);
      else walk.unknownKey(key, Object.keys(shape));
    }
    for (const key of required)
      if (!(key in value) && !unwanted?.includes(key)) walk.fail(`this entry needs the key '${key}'`);
  };
}

/** A list of records, each with an `id` of its own. */
export function table(
  prefix: string,
  shape: Shape,
  required: string[] = [],
  excluded?: (value: YamlRecord) => string[],
): Rule {
  const id = scalar((text, walk) => {
    if (!/^\d+$/.test(text)) return 'expected a number';
    return !walk.isNew(Number(text)) && `'${prefix}${text}' is defined twice`;
  });
  return list(record({ id, ...shape }, ['id', ...required], excluded));
}

/** The same rule for each of the words. */
export function each(words: string, rule: Rule): Shape {
  return Object.fromEntries(words.split(/\s+/).map((word) => [word, rule]));
}
