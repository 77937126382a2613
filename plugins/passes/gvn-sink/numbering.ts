import { groupBy } from '../../support';
import type { AnyBlock, AnyInstr, Level } from './level';

/**
 * Numbers values by how they are used, not by what they are made from. These two get one number,
 * since a single `add` of a PHI of `%a` and `%b` could stand for both:
 *
 *     left:   %x = add %a, 1        right:  %y = add %b, 1
 *             store %x, %p                  store %y, %p
 *
 * Memory order is part of a number without being spelt out. Only instructions that are equally far from
 * the join are compared, and only once all below them have matched, so the same accesses follow each.
 */
export class UseNumbering<B extends AnyBlock, I extends AnyInstr> {
  /** The join's PHIs, and the rows that have matched: the only users that a merged value can reach. */
  private readonly numbers = new Map<I, number>();
  /** For each PHI, the block that it takes each value from; undefined if from several. */
  private readonly origins = new Map<I, Map<string, B | undefined>>();
  private next = 0;

  constructor(
    private readonly level: Level<B, I>,
    private readonly join: B,
    phis: ReadonlyMap<I, ReadonlyMap<B, string>>,
  ) {
    for (const [phi, incoming] of phis) {
      const origins = new Map<string, B | undefined>();
      for (const [block, value] of incoming) origins.set(value, origins.has(value) ? undefined : block);
      this.origins.set(phi, origins);
      this.numbers.set(phi, this.next++);
    }
  }

  noteMatched(row: readonly I[]): void {
    for (const instr of row) this.numbers.set(instr, this.next);
    this.next++;
  }

  /** The largest sets of two or more that share a number, in the order of their first members. */
  largestClasses(instrs: readonly I[]): I[][] {
    const classes = groupAlike(instrs, (instr) => this.level.kindOf(instr)).flatMap((kind) =>
      groupAlike(kind, (instr) => this.describeUses(instr)),
    );
    const most = classes.reduce((size, { length }) => Math.max(size, length), 0);
    return classes.filter(({ length }) => length === most);
  }

  private describeUses(instr: I): string | undefined {
    const results = this.level.resultsOf(instr);
    const users = this.level.usersOf(instr, this.join);
    const isReached = (user: I, result: string) =>
      this.origins.has(user)
        ? this.origins.get(user)?.get(result) === instr.block
        : user.block === instr.block && this.numbers.has(user);
    if (!users?.every((list, index) => list.every((user) => isReached(user, results[index]))))
      return undefined;
    return users.map((list) => list.map((user) => this.numbers.get(user)).sort()).join(';');
  }
}

/** Leaves out items with no key, and groups of one. */
function groupAlike<Item>(items: readonly Item[], keyOf: (item: Item) => string | undefined): Item[][] {
  return [...groupBy(items, keyOf).values()].filter((group) => group.length > 1);
}
