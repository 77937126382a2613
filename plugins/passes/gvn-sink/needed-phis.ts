import type { AnyBlock } from './level';

/** A PHI that may not exist yet. */
export type Phi = ReadonlyMap<AnyBlock, string>;

/** The distinct PHIs that a join would have, were the rows seen so far sunk into it. */
export class NeededPhis {
  private readonly phis = new Map<string, Phi>();
  /** How many entries of the PHIs hold each value. */
  private readonly holders = new Map<string, number>();

  constructor(phis: Iterable<Phi>) {
    for (const phi of phis) this.add(phi);
  }

  get size(): number {
    return this.phis.size;
  }

  holds(value: string): boolean {
    return (this.holders.get(value) ?? 0) > 0;
  }

  add(phi: Phi): void {
    if (this.size < this.phis.set(keyOf(phi), phi).size) this.count(phi, 1);
  }

  delete(phi: Phi): void {
    if (this.phis.delete(keyOf(phi))) this.count(phi, -1);
  }

  /** The PHIs of a block that only `blocks` lead to. */
  narrowedTo(blocks: readonly AnyBlock[]): NeededPhis {
    return new NeededPhis(
      Array.from(this.phis.values(), (phi) => new Map(blocks.map((block) => [block, phi.get(block) ?? '']))),
    );
  }

  private count(phi: Phi, change: number): void {
    for (const value of phi.values()) this.holders.set(value, (this.holders.get(value) ?? 0) + change);
  }
}

function keyOf(phi: Phi): string {
  const entries: string[] = [];
  phi.forEach((value, block) => {
    entries.push(`${block.id} ${value}`);
  });
  if (entries.length > 2) return entries.sort().join('\n');
  // Most have two, and sorting is slow to start.
  return entries[0] < entries[1] ? `${entries[0]}\n${entries[1]}` : `${entries[1]}\n${entries[0]}`;
}
