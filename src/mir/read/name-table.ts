/** Remembers what each name that a source has used stands for. */
export class NameTable<Value> {
  private readonly known = new Map<string, Value>();

  constructor(private readonly resolve: (name: string) => Value | undefined) {}

  get(name: string): Value | undefined {
    const known = this.known.get(name);
    if (known !== undefined) return known;
    // A slice of the source would keep all of it alive.
    const copy = Buffer.from(name).toString();
    const value = this.resolve(copy);
    if (value !== undefined) this.known.set(copy, value);
    return value;
  }
}
