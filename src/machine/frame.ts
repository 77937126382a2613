import { type PointKey, readPoints, removePoints, writePoint } from '../mir/frame-points';
import { asFlag, type Header, type YamlRecord } from '../mir/header';
import { getOrCreate } from '../support/collections';
import type { Block } from './block';
import type { MachineFunction } from './function';

const SCALARS = new Map<string, RegExp>();

/** What the header says about the function's stack frame. */
export class Frame {
  private readonly indexes = new WeakMap<YamlRecord[], Map<number, YamlRecord>>();
  private readonly header: Header;
  /** What has been looked up in the present text of `frameInfo`. */
  private scalars = { text: '', values: new Map<string, string | undefined>() };
  /** By the text of a list of objects. */
  private readonly entries = new Map<string, Map<number, string>>();

  /** @internal */
  constructor(private readonly fn: Pick<MachineFunction, 'header' | 'blocks'>) {
    this.header = fn.header;
  }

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

  /** Where shrink-wrapping has put the prologue, if it has. See the `frameBlocks` analysis for where it goes. */
  get savePoints(): Block[] {
    return this.points('savePoint');
  }

  get restorePoints(): Block[] {
    return this.points('restorePoint');
  }

  setPoints(save: Block, restore: Block): void {
    writePoint(this.header, 'savePoint', `${save}`);
    writePoint(this.header, 'restorePoint', `${restore}`);
  }

  /** Sends the prologue back to the entry, and the epilogues to the returns. */
  clearPoints(): void {
    if (this.savePoints.length === 0) return;
    removePoints(this.header, 'savePoint');
    removePoints(this.header, 'restorePoint');
  }

  /** Sets entries of `frameInfo`. */
  update(entries: Readonly<Record<string, number | boolean>>): void {
    this.header.setEntries('frameInfo', entries);
  }

  /** Adds an entry to `stack`, and returns its number. */
  addObject(fields: YamlRecord): number {
    const id = this.header.nextId('stack');
    this.header.addRecords('stack', [{ id: String(id), ...fields }]);
    return id;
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

  /** A one-word field of an object, such as `type`. Like `scalar`, it is found by a search. */
  objectField(kind: 'stack-object' | 'fixed-stack-object', id: number, key: string): string | undefined {
    const list = this.header.text(kind === 'stack-object' ? 'stack' : 'fixedStack');
    const entries = getOrCreate(this.entries, list, () => {
      const texts = list.split(/^[ \t]*-\s|\{/m);
      return new Map(texts.map((text) => [Number(scalarIn(text, 'id')), text]));
    });
    return scalarIn(entries.get(id) ?? '', key);
  }

  private points(key: PointKey): Block[] {
    return readPoints(this.header, key).map((name) => {
      const number = Number(/^%bb\.(\d+)/.exec(name)?.[1]);
      return (
        this.fn.blocks.find((block) => block.number === number) ??
        this.header.fail('frameInfo', `'${key}' names '${name}', which is not a block of this function`)
      );
    });
  }

  /** Asked of every function, so found by a search: loading a YAML parser takes longer than most runs. */
  private scalar(key: string): string | undefined {
    const text = this.header.text('frameInfo');
    if (text !== this.scalars.text) this.scalars = { text, values: new Map() };
    const { values } = this.scalars;
    if (!values.has(key)) values.set(key, scalarIn(text, key));
    return values.get(key);
  }
}

function scalarIn(text: string, key: string): string | undefined {
  const pattern = getOrCreate(SCALARS, key, () => new RegExp(`(?<![\\w-])${key}:(?<!#.*)\\s*['"]?([\\w-]+)`));
  return pattern.exec(text)?.[1];
}
