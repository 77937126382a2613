import { UsageError } from '../support/errors';
import { suggest } from '../support/suggest';

/** The passes, targets, presets or reporters that plugins have added, by name. */
export class Registry<Item extends { readonly name: string }> {
  private readonly items = new Map<string, Item>();

  constructor(private readonly kind: string) {}

  get all(): Item[] {
    return [...this.items.values()];
  }

  find(name: string): Item | undefined {
    return this.items.get(name);
  }

  get(name: string): Item {
    const item = this.items.get(name);
    if (!item) throw new UsageError(`unknown ${this.kind} '${name}'${suggest(name, this.items.keys())}`);
    return item;
  }

  /** @internal */
  add(item: Item): void {
    if (this.items.has(item.name))
      throw new UsageError(`there is already a ${this.kind} named '${item.name}'`);
    this.items.set(item.name, item);
  }
}
