import { getOrCreate } from '../support/collections';
import { asFlag, type Header, type YamlRecord } from './header';

const SCALARS = new Map<string, RegExp>();

/** What the header says about the function's stack frame. */
export class Frame {
  private readonly indexes = new WeakMap<YamlRecord[], Map<number, YamlRecord>>();

  /** @internal */
  constructor(private readonly header: Header) {}

  /** A yes-or-no entry of `frameInfo`, such as `hasCalls`; undefined if the header omits it. */
  flag(key: string): boolean | undefined {
    return asFlag(this.scalar(key));
  }

  /** A numeric entry of `frameInfo`, such as `stackSize`; 0 if the header omits it. */
  number(key: string): number {
    return Number(this.scalar(key) ?? 0);
  }

  /** Whether `prologepilog` has run; undefined if the header does not say. */
  get isLaidOut(): boolean | undefined {
    return this.flag('isCalleeSavedInfoValid');
  }

  get hasVariableSizedObjects(): boolean {
    return /\btype:\s*['"]?variable-sized/.test(this.header.text('stack'));
  }

  /** The header's entry for `%stack.ID` or `%fixed-stack.ID`. */
  object(kind: 'stack-object' | 'fixed-stack-object', id: number): YamlRecord | undefined {
    const records = this.header.records(kind === 'stack-object' ? 'stack' : 'fixedStack');
    let index = this.indexes.get(records);
    if (!index) {
      index = new Map(records.map((record) => [Number(record.id), record]));
      this.indexes.set(records, index);
    }
    return index.get(id);
  }

  /** Asked of every function, so found by a search: loading a YAML parser takes longer than most runs. */
  private scalar(key: string): string | undefined {
    const text = this.header.text('frameInfo');
    const pattern = getOrCreate(SCALARS, key, () => new RegExp(`\\b${key}:(?<!#.*)\\s*['"]?([\\w-]+)`));
    return pattern.exec(text)?.[1];
  }
}
