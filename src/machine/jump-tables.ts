import type { Block } from './block';
import type { MachineFunction } from './function';

/** The blocks that each `%jump-table.ID` leads to. */
export class JumpTables {
  private tables: Map<number, readonly Block[]> | undefined = undefined;
  /** Every block that is or was in a table. */
  private named: Set<Block> | undefined = undefined;

  /** @internal */
  constructor(private readonly fn: MachineFunction) {}

  get all(): ReadonlyMap<number, readonly Block[]> {
    const { fn } = this;
    this.tables ??= new Map(
      Array.from(fn.part('jumpTables'), ([id, entries]) => [id, fn.blocksNumbered(entries)]),
    );
    return this.tables;
  }

  /** Redirects the entries of one table, or of every table. With no replacement, they are dropped. */
  replace(old: Block, replacement: Block | undefined, only?: number): void {
    this.named ??= new Set([...this.all.values()].flat());
    if (!this.named.has(old)) return;
    for (const [id, entries] of this.all) {
      if ((only ?? id) !== id || !entries.includes(old)) continue;
      const edited = entries.map((entry) => (entry === old ? replacement : entry)).filter((entry) => !!entry);
      this.tables?.set(id, edited);
      if (replacement) this.named.add(replacement);
      const numbers = edited.map(({ number }) => number);
      this.fn.setParts({ jumpTables: new Map(this.fn.part('jumpTables')).set(id, numbers) });
    }
  }
}
