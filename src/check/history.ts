import type { Instr } from '../machine/instr';
import { getOrCreate } from '../support/collections';
import type { Memory } from './memory';
import { rebuild } from './parts';
import type { Segment } from './segment';
import { type Access, Kind, rewrite, Term } from './term';
import type { Budget } from './verdict';

/** Restates one function's terms for earlier and earlier points. */
export class History {
  /** Terms at a segment's start are shared, so that a question that comes round a loop is recognized. */
  private readonly shared = new Map<string, Term>();
  private readonly instrNumbers = new Map<Instr, number>();
  private readonly postponed = new WeakSet<Access>();

  constructor(
    private readonly memory: Memory,
    private readonly budget: Budget,
  ) {}

  /** Whether the load runs in a later segment than the one that it is now stated for. */
  isPostponed(load: Access): boolean {
    return this.postponed.has(load);
  }

  /** The term as if it were computed where its segment starts. What cannot be is marked late. */
  atStartOf(segment: Segment, root: Term, onLoad?: (load: Access) => void): Term {
    if (root.kind === Kind.input) return root;
    return rewrite(root, (term, args) => {
      if (term.kind === Kind.input || term.kind === Kind.late) return term;
      if (term.args.length === 0 && term.instr === undefined && term.kind !== Kind.apply) return term;
      this.budget.spend(4);
      const { access } = term;
      if (access) onLoad?.(access);
      const obstacle = access && this.obstacleTo(access, term.args, segment);
      if (obstacle || term.kind === Kind.outcome) {
        const late = getOrCreate(
          this.shared,
          `late ${this.numberOf(term.instr)}`,
          () => new Term(Kind.late, term.label, [], term.instr),
        );
        late.obstacle = obstacle;
        return late;
      }
      const { kind, label, output, amount } = term;
      const key = `${kind} ${output} ${amount} ${this.numberOf(access?.instr)} ${args.map((arg) => arg.id)} ${label}`;
      return getOrCreate(this.shared, key, () => (args.length === 0 && !access ? term : term.with(args)));
    });
  }

  /** A term about the point where the segment ends, in terms of where it starts. */
  throughout(segment: Segment, root: Term): Term {
    if (root.reg) return segment.registers.read(root.reg);
    return rewrite(root, (term, args) => {
      if (term.reg) return segment.registers.read(term.reg);
      if (!term.access) return rebuild(term, args);
      const load = term.with(args);
      load.access = { ...term.access, position: segment.effects.length };
      this.postponed.add(load.access);
      return load;
    });
  }

  private obstacleTo(
    { instr, bytes, position }: Access,
    args: readonly Term[],
    segment: Segment,
  ): Instr | undefined {
    this.budget.spend(position);
    const load = { instr, bytes, args };
    return segment.effects.find((effect) => effect.position < position && !this.memory.canPass(load, effect))
      ?.instr;
  }

  private numberOf(instr: Instr | undefined): number {
    return instr ? getOrCreate(this.instrNumbers, instr, () => this.instrNumbers.size) : -1;
  }
}
