interface Entry<Value> {
  readonly name: string;
  readonly value: Value;
  readonly next: Entry<Value> | undefined;
}

const BUCKETS = 1024;

/**
 * Resolves names straight from the source's bytes. A large file has a million names but only a
 * few hundred different ones, and making a string of each would take most of the reading time.
 */
export class NameTable<Value> {
  private readonly buckets = new Array<Entry<Value> | undefined>(BUCKETS).fill(undefined);

  constructor(private readonly resolve: (name: string) => Value | undefined) {}

  /** `hash` is any function of the name's bytes. */
  find(bytes: Buffer, start: number, end: number, hash: number): Value | undefined {
    const bucket = hash & (BUCKETS - 1);
    for (let entry = this.buckets[bucket]; entry; entry = entry.next) {
      const { name } = entry;
      if (name.length !== end - start) continue;
      let matched = 0;
      while (matched < name.length && name.charCodeAt(matched) === bytes[start + matched]) matched++;
      if (matched === name.length) return entry.value;
    }
    const name = bytes.toString('latin1', start, end);
    const value = this.resolve(name);
    if (value !== undefined) this.buckets[bucket] = { name, value, next: this.buckets[bucket] };
    return value;
  }
}
