import { isRecord } from '../mir/header';
import type { Block } from './block';
import type { MachineFunction } from './function';

/** The blocks that each `%jump-table.ID` leads to. */
export class JumpTables {
  private tables: Map<number, Block[]> | undefined = undefined;
  private isEdited = false;
  private namedNumbers: Set<number> | undefined = undefined;

  /** @internal */
  constructor(private readonly fn: MachineFunction) {}

  get all(): ReadonlyMap<number, readonly Block[]> {
    this.tables ??= this.read();
    return this.tables;
  }

  /** Redirects the entries of one table, or of every table. */
  replace(old: Block, replacement: Block, id?: number): void {
    for (const [tableId, blocks] of this.all) {
      if (id !== undefined && id !== tableId) continue;
      for (let at = blocks.indexOf(old); at >= 0; at = blocks.indexOf(old, at + 1)) {
        (blocks as Block[])[at] = replacement;
        this.named.add(replacement.number);
        this.isEdited = true;
        this.fn.markEdited();
      }
    }
  }

  /** @internal A block that nothing leads to can still be in a table that nothing uses. */
  forget(block: Block): void {
    if (!this.named.has(block.number)) return;
    for (const [id, blocks] of this.all)
      this.tables?.set(
        id,
        blocks.filter((entry) => entry !== block),
      );
    this.isEdited = true;
  }

  /** @internal Brings the header up to date. */
  store(): void {
    if (!this.isEdited) return;
    const { header } = this.fn;
    const lines = [`  kind:            ${header.record('jumpTable').kind}`, '  entries:'];
    for (const [id, blocks] of this.all) {
      lines.push(
        `    - id:              ${id}`,
        `      blocks:          [ ${blocks.map((block) => `'${block}'`).join(', ')} ]`,
      );
    }
    header.setText('jumpTable', `\n${lines.map((line) => `${header.indent}${line}\n`).join('')}`);
    this.isEdited = false;
  }

  /** The numbers of the blocks that a table may name, found without a YAML parser. */
  private get named(): Set<number> {
    this.namedNumbers ??= new Set(
      Array.from(this.fn.header.text('jumpTable').matchAll(/%bb\.(\d+)/g), (match) => Number(match[1])),
    );
    return this.namedNumbers;
  }

  private read(): Map<number, Block[]> {
    const { header, blocks } = this.fn;
    const tables = new Map<number, Block[]>();
    const { entries } = header.record('jumpTable');
    if (!Array.isArray(entries)) return tables;
    const byNumber = new Map(blocks.map((block) => [block.number, block]));
    const resolve = (name: unknown) =>
      byNumber.get(Number(/^%bb\.(\d+)/.exec(String(name))?.[1])) ??
      header.fail('jumpTable', `a jump table names '${name}', which is not a block of this function`);
    for (const entry of entries.filter(isRecord)) {
      tables.set(Number(entry.id), Array.isArray(entry.blocks) ? entry.blocks.map(resolve) : []);
    }
    return tables;
  }
}
