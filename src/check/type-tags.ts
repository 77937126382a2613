// What `!tbaa`, `!alias.scope` and `!noalias` claim of two accesses. The schedulers of some targets go by them.

import type { IrModule } from '../ir/module';
import type { MemoryOperand } from '../machine/memory-operand';
import { getOrCreate } from '../support/collections';

/** A type, and an offset into it. */
type Place = readonly [type: string, offset: number];

export class TypeTags {
  private readonly nodes = new Map<string, string[]>();

  constructor(private readonly module: IrModule) {}

  areDisjoint(first: MemoryOperand, second: MemoryOperand): boolean {
    return (
      this.haveOtherTypes(first, second) ||
      this.isOutOfScope(first, second) ||
      this.isOutOfScope(second, first)
    );
  }

  /** Two accesses may overlap if the one's type lies on the way from the other's outermost type to the root. */
  private haveOtherTypes(first: MemoryOperand, second: MemoryOperand): boolean {
    const [one, other] = [first, second].map((access) => this.pathOf(this.tagOf(access, 'tbaa')));
    if (!one || !other || one.at(-1)?.[0] !== other.at(-1)?.[0]) return false;
    const reaches = (outer: Place[], [[type, offset]]: Place[]) =>
      outer.find((place) => place[0] === type)?.[1] === offset;
    return (
      !reaches(one, other) &&
      !reaches(other, one) &&
      !this.coversWhole(first, other) &&
      !this.coversWhole(second, one)
    );
  }

  /** Whether it accesses a whole scalar of a type that the other's is a kind of, as `char` does. */
  private coversWhole(access: MemoryOperand, path: readonly Place[]): boolean {
    const [base, type] = this.tagOf(access, 'tbaa');
    return base === type && path.some((place) => place[0] === type);
  }

  /** The members that hold the access, outermost first, and then the kinds of its type. */
  private pathOf([base, type, start]: readonly string[]): Place[] | undefined {
    const path: Place[] = [];
    let place: Place = [base, Number(start)];
    while (place[0]?.startsWith('!') && path.length < 64) {
      path.push(place);
      const [name, ...fields] = this.node(place[0]);
      // The newer format starts with the parent, and is not read.
      if (!name?.startsWith('!"')) return undefined;
      if (fields.length === 0) return path.some(([each]) => each === type) ? path : undefined;
      const offset = place[1];
      const at = fields.findLastIndex((field, index) => index % 2 === 1 && Number(field) <= offset);
      place = at < 0 ? [fields[0], offset] : [fields[at - 1], offset - Number(fields[at])];
    }
    return undefined;
  }

  /** Whether, in some domain, the second is declared apart from every scope that the first is in. */
  private isOutOfScope(first: MemoryOperand, second: MemoryOperand): boolean {
    const scopes = this.tagOf(first, 'alias.scope');
    const excluded = this.tagOf(second, 'noalias');
    const domainOf = (scope: string) => this.node(scope)[1];
    return scopes.some(
      (scope) =>
        domainOf(scope) !== undefined &&
        scopes.every((other) => domainOf(other) !== domainOf(scope) || excluded.includes(other)),
    );
  }

  private tagOf({ metadata }: MemoryOperand, kind: string): readonly string[] {
    const reference = metadata.find((entry) => entry.startsWith(`!${kind} `));
    return reference ? this.node(reference.slice(kind.length + 2)) : [];
  }

  /** Its operands, with integers bare of their types. */
  private node(reference: string): string[] {
    return getOrCreate(this.nodes, reference, () => {
      const text = /!\{(.*)\}/.exec(this.module.metadata(reference.slice(1)) ?? '')?.[1] ?? '';
      return text.match(/!"[^"]*"|!\d+|(?<=\bi\d+ )\d+/g) ?? [];
    });
  }
}
