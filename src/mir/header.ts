import { getOrCreate } from '../support/collections';
import { SourceError } from '../support/errors';
import type { Output } from '../support/output';
import type { Source, Span } from '../support/source';
import { LIMITS } from './limits';
import { readPlainYaml } from './plain-yaml';

/** A top-level `key: value` of a function's YAML document. */
export interface Field extends Span {
  readonly key: string;
  /** Just past the colon. */
  readonly valueStart: number;
}

/** YAML with every scalar left as text, so that 64-bit numbers and names like `null` survive. */
export type YamlValue = string | YamlValue[] | { [key: string]: YamlValue | undefined };
export type YamlRecord = Exclude<YamlValue, string | YamlValue[]>;

const yaml = () => require('js-yaml') as typeof import('js-yaml');
const PLAIN_WORD = /^[ \t]+([\w.$]+)\s*$/;
/** The edit that stands for a removed field. */
const REMOVED = '';
const TRUE = /^(true|y|yes|on)$/i;

/** A function's YAML fields. Each is parsed when first asked for, and rewritten only if it is set. */
export class Header {
  private readonly values = new Map<string, YamlValue | undefined>();
  private readonly lists = new Map<string, YamlRecord[]>();
  private readonly indexes = new Map<YamlRecord[], Map<number, YamlRecord>>();
  private readonly texts = new Map<string, string>();
  private readonly edits = new Map<string, string>();

  constructor(
    private readonly source: Source,
    private readonly fields: ReadonlyMap<string, Field>,
  ) {}

  get isEdited(): boolean {
    return this.edits.size > 0;
  }

  get keys(): string[] {
    if (this.edits.size === 0) return [...this.fields.keys()];
    return [...new Set([...this.fields.keys(), ...this.edits.keys()])].filter((key) => this.has(key));
  }

  has(key: string): boolean {
    return this.edits.has(key) ? this.edits.get(key) !== REMOVED : this.fields.has(key);
  }

  /** Everything after the field's colon, line ending included; empty if there is no such field. */
  text(key: string): string {
    const known = this.edits.get(key) ?? this.texts.get(key);
    if (known !== undefined) return known;
    const field = this.fields.get(key);
    const text = field ? this.source.decode(field.valueStart, field.end) : '';
    this.texts.set(key, text);
    return text;
  }

  value(key: string): YamlValue | undefined {
    let value = this.values.get(key);
    if (value === undefined && this.has(key)) {
      const text = this.text(key);
      value = PLAIN_WORD.exec(text)?.[1] ?? this.parse(key, text);
      this.values.set(key, value);
    }
    return value;
  }

  flag(key: string): boolean | undefined {
    return asFlag(this.value(key));
  }

  /** A field that is a mapping; empty if absent. */
  record(key: string): YamlRecord {
    const value = this.value(key) || {};
    return isRecord(value) ? value : this.fail(key, `'${key}' must be a mapping`);
  }

  /** A field that is a list of mappings; empty if absent. */
  records(key: string): YamlRecord[] {
    return getOrCreate(this.lists, key, () => {
      const value = /^\s*(\[\s*\]\s*)?$/.test(this.text(key)) ? [] : this.value(key) || [];
      return Array.isArray(value) && value.every(isRecord)
        ? value
        : this.fail(key, `'${key}' must be a list of mappings`);
    });
  }

  /** The entry of a list that has this `id`. */
  entry(key: string, id: number): YamlRecord | undefined {
    const index = () => new Map(this.records(key).map((record) => [Number(record.id), record]));
    return getOrCreate(this.indexes, this.records(key), index).get(id);
  }

  /** The `id` of each entry of a list, found by a search so that no YAML parser is loaded. */
  ids(key: string): number[] {
    const entries = this.text(key).replace(/^[ \t]*#.*/gm, '');
    return Array.from(entries.matchAll(/(?<![\w-])id:\s*['"]?(\d+)/g), (match) => Number(match[1]));
  }

  /** Replaces or adds a field. `text` is what follows the colon, and ends with a line ending. */
  setText(key: string, text: string): void {
    if (text === this.text(key)) return;
    this.edits.set(key, text);
    this.values.delete(key);
    this.lists.delete(key);
  }

  remove(key: string): void {
    this.setText(key, REMOVED);
  }

  /** Replaces or adds a list of mappings, one to a line as llc writes them. */
  setRecords(key: string, records: readonly YamlRecord[]): void {
    const lines = records.map((record) => `\n${this.indent}  - ${printFlow(record)}`);
    this.setText(key, `${lines.join('') || ' []'}\n`);
  }

  /** Adds to a list of mappings. A list with one entry after each dash keeps its text, and is not parsed. */
  addRecords(key: string, records: readonly YamlRecord[]): void {
    const text = this.text(key);
    const dash = /^[ \t]*\r?\n( *- )/.exec(text)?.[1];
    if (dash && text.endsWith('\n'))
      this.setText(key, text + records.map((record) => `${dash}${printFlow(record)}\n`).join(''));
    else this.setRecords(key, [...this.records(key), ...records]);
  }

  /** Sets an entry of a field that is a mapping, and leaves its other lines as they are where it can. */
  setEntry(key: string, name: string, value: string): void {
    const text = this.text(key);
    const old = new RegExp(`^( +${name}: +)[\\w-]+(?=\\s*$)`, 'm');
    if (old.test(text)) this.setText(key, text.replace(old, `$1${value}`));
    else this.setText(key, ` ${printFlow({ ...this.record(key), [name]: value })}\n`);
  }

  /** What the fields are indented by. */
  get indent(): string {
    const [first] = this.fields.values();
    return this.source.text
      .slice(first.start, this.source.text.indexOf(first.key, first.start))
      .replace(/['"]/, '');
  }

  offsetOf(key: string): number {
    const [first] = this.fields.values();
    return (this.fields.get(key) ?? first).start;
  }

  /** Points at the field, or at the last of the words in `trail`, which stand in it in that order. */
  fail(key: string, message: string, trail: readonly string[] = []): never {
    const field = this.fields.get(key);
    const text = this.source.text.slice(field?.valueStart ?? 0, field?.end ?? 0);
    const uncommented = text.replace(/(?<=^|\s)#.*/g, (comment) => ' '.repeat(comment.length));
    let offset = this.offsetOf(key);
    let searched = 0;
    for (const word of trail) {
      const found = uncommented.indexOf(word, searched);
      if (!field || found < 0) break;
      if (word !== '') offset = field.valueStart + found;
      searched = found + word.length;
    }
    throw new SourceError(this.source, offset, message);
  }

  /** @internal Writes the fields that lie within `span`, and whatever stands between them. */
  write(output: Output, { start, end }: Span): void {
    let position = start;
    for (const [key, field] of this.edits.size > 0 ? this.fields : []) {
      const edit = this.edits.get(key);
      if (edit === undefined || field.start < start || field.start >= end) continue;
      output.copy(position, edit === REMOVED ? field.start : field.valueStart);
      output.write(edit);
      position = field.end;
    }
    output.copy(position, end);
  }

  /** @internal Writes the fields that the source did not have. */
  writeAdded(output: Output): void {
    for (const [key, text] of this.edits)
      if (!this.fields.has(key) && text !== REMOVED) output.write(`${this.indent}${key}:${text}`);
  }

  private parse(key: string, text: string): YamlValue | undefined {
    try {
      return parseYaml(text);
    } catch (error) {
      const { YAMLException } = yaml();
      if (!(error instanceof YAMLException)) throw error;
      const { position = 0, line = 0 } = error.mark ?? {};
      const before = text.slice(0, Math.max(0, position - PREFIX.length - line));
      const offset = (this.fields.get(key)?.valueStart ?? 0) + Buffer.byteLength(before);
      throw new SourceError(this.source, offset, `invalid YAML in '${key}': ${error.reason}`);
    }
  }
}

const PREFIX = 'value:';

/** The value of a field, from what follows its colon. */
export function parseYaml(text: string): YamlValue | undefined {
  const plain = readPlainYaml(text);
  if (plain !== undefined) return plain;
  const { load, FAILSAFE_SCHEMA } = yaml();
  // llc takes no aliases either, and a few lines of them can stand for gigabytes.
  const options = { schema: FAILSAFE_SCHEMA, maxAliases: 0, maxDepth: LIMITS.headerNesting };
  return (load(PREFIX + toStandardYaml(text), options) as YamlRecord).value ?? undefined;
}

const BLOCK_LIST_IN_BRACES = /(?<=\bfwdArgRegs:)(?:\s*-\s*\{[^{}]*\})+(?=\s*[,}])/g;

/**
 * llc's YAML is looser than the standard. It takes a tab as a space and flow collections at any
 * indentation, and it writes a call's arguments as a block list inside braces.
 */
function toStandardYaml(text: string): string {
  const toFlow = (list: string) => `${list.replace('-', '[').replace(/(?<=\})(\s*)-/g, ',$1')}]`;
  const untabbed = text.replace(/('[^'\n]*')|\t/g, (_, quoted) => quoted ?? ' ');
  return untabbed.replace(BLOCK_LIST_IN_BRACES, toFlow).replaceAll('\n', '\n ');
}

export function asFlag(value: YamlValue | undefined): boolean | undefined {
  return value === undefined ? undefined : TRUE.test(String(value));
}

export function isRecord(value: YamlValue | undefined): value is YamlRecord {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** One line of YAML in flow style. */
export function printFlow(value: YamlValue): string {
  if (typeof value === 'string') return printScalar(value);
  if (Array.isArray(value)) return value.length > 0 ? `[ ${value.map(printFlow).join(', ')} ]` : '[]';
  const entries = [];
  for (const key of Object.keys(value))
    if (value[key] !== undefined) entries.push(`${printScalar(key)}: ${printFlow(value[key])}`);
  return entries.length > 0 ? `{ ${entries.join(', ')} }` : '{}';
}

function printScalar(text: string): string {
  if (/^-?[\w$][\w.$-]*$/.test(text)) return text;
  if (/^(?:[%!][\w.$()-]*)?$/.test(text)) return `'${text}'`;
  const { dump, FAILSAFE_SCHEMA } = yaml();
  // What needs quotes is not the same outside brackets.
  return dump([text], { schema: FAILSAFE_SCHEMA, flowLevel: 0, lineWidth: -1 }).trimEnd().slice(1, -1);
}
