/** A set of ordered pairs of objects, in which most first members have one partner. */
export class PairSet {
  private partners: Map<object, object | Set<object>> | undefined = undefined;

  has(first: object, second: object): boolean {
    const known = this.partners?.get(first);
    return known === second || (known instanceof Set && known.has(second));
  }

  /** Returns whether the pair is new. */
  add(first: object, second: object): boolean {
    this.partners ??= new Map();
    const known = this.partners.get(first);
    if (known === second) return false;
    if (known instanceof Set) return known.size < known.add(second).size;
    this.partners.set(first, known ? new Set([known, second]) : second);
    return true;
  }

  delete(first: object, second: object): void {
    const known = this.partners?.get(first);
    if (known instanceof Set) known.delete(second);
    else if (known === second) this.partners?.delete(first);
  }
}
