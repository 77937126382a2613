/** A set of small integers below a fixed bound. */
export class BitSet {
  private readonly words: Int32Array;

  constructor(
    readonly bound: number,
    members: Iterable<number> = [],
  ) {
    this.words = new Int32Array((bound + 31) >>> 5);
    for (const member of members) this.add(member);
  }

  has(member: number): boolean {
    return (this.words[member >>> 5] & (1 << member)) !== 0;
  }

  add(member: number): void {
    this.words[member >>> 5] |= 1 << member;
  }

  delete(member: number): void {
    this.words[member >>> 5] &= ~(1 << member);
  }

  clear(): void {
    this.words.fill(0);
  }

  /** Returns whether the set grew. */
  addAll(other: BitSet): boolean {
    let gained = 0;
    for (let index = 0; index < this.words.length; index++) {
      gained |= other.words[index] & ~this.words[index];
      this.words[index] |= other.words[index];
    }
    return gained !== 0;
  }

  deleteAll(other: BitSet): void {
    for (let index = 0; index < this.words.length; index++) this.words[index] &= ~other.words[index];
  }

  clone(): BitSet {
    const copy = new BitSet(this.bound);
    copy.words.set(this.words);
    return copy;
  }

  /** In ascending order. */
  toArray(): number[] {
    const members = [];
    for (let index = 0; index < this.words.length; index++) {
      for (let rest = this.words[index]; rest !== 0; rest &= rest - 1)
        members.push(index * 32 + 31 - Math.clz32(rest & -rest));
    }
    return members;
  }

  [Symbol.iterator](): Iterator<number> {
    return this.toArray().values();
  }
}
