// Proves two terms equal by taking them apart. Where one is just a register, the question goes back
// along every link that leads here. A question that comes round a loop again is taken as answered,
// which is induction on the number of trips.

import type { Instr } from '../machine/instr';
import type { PhysicalRegister, SubRegisterIndex } from '../machine/target/registers';
import { getOrCreate } from '../support/collections';
import { shortcutOf } from './formulas';
import { History } from './history';
import type { Memory } from './memory';
import { PairSet } from './pair-set';
import { part } from './parts';
import type { Link } from './product';
import { type Access, Kind, offset, rewrite, type Term, UNDEFINED, ZERO } from './term';
import { type Budget, type Pair, pairOf } from './verdict';

/** That two terms are equal whenever the link runs. */
export interface Goal extends Pair<Term> {
  readonly link: Link;
  /** The goal that this one helps to prove. */
  readonly parent: Goal | undefined;
  /** Whether it restates its parent for the link before. */
  readonly isEarlier?: boolean;
}

/** Knows what operations compute, and so can settle a goal whose terms do not match. */
export interface Theory {
  concerns(goal: Goal): boolean;
  /** `holds` proves the goals that it rests on, which must be smaller. */
  decide(goal: Goal, holds: (before: Term, after: Term) => boolean): 'proved' | 'unproved' | 'ask earlier';
  /** The prover lists here where its proofs failed. */
  readonly failures: Goal[];
}

export interface Refutation {
  readonly goal: Goal;
  /** If the terms are loads, the effect that comes before only one of them. */
  readonly obstacle?: Instr;
  /** How the other ways to the same proof failed. */
  readonly alternatives?: readonly Refutation[];
}

/** A goal that can be tried a second way, if the first fails. */
interface Choice {
  readonly goal: Goal;
  readonly goalCount: number;
  readonly trailLength: number;
  retry: (() => Refutation | undefined) | undefined;
  firstRefutation: Refutation | undefined;
}

/** How many forks a load can be seen to have been hoisted above. */
const HOISTING_DEPTH = 4;
/** How deeply proofs by a theory may rest on each other, which the stack limits. */
const MOST_NESTING = 600;
const MOST_ALTERNATIVES = 64;
/** How often a goal may come round a loop changed, and how many goals back that is looked for. */
const MOST_TRIPS = 3;
const LONGEST_LOOP = 400;

export class Prover {
  private readonly newLoads = new Set<Instr>();
  private readonly history: Pair<History>;
  private readonly goals: Goal[] = [];
  private readonly choices: Choice[] = [];
  /** What the current proof has assumed, to be taken back if it fails. */
  private readonly trail: [PairSet, object, object][] = [];
  private nesting = 0;
  private readonly refuted = new Map<Link, PairSet>();

  constructor(
    private readonly memory: Pair<Memory>,
    /** Whether both functions leave a register as they found it throughout. */
    private readonly isUnchanging: (reg: PhysicalRegister) => boolean,
    private readonly budget: Budget,
    private readonly theory?: Theory,
  ) {
    this.history = pairOf((side) => new History(memory[side], budget));
  }

  /** Whether a proof has paired this load of the second function with one that the first runs no later. */
  isMatched(link: Link, load: Access): boolean {
    return link.assumed.has(load, load) && !this.newLoads.has(load.instr);
  }

  /** Whether the first function makes the same load on every way on from the link, before any call. */
  isLoadedSoon(link: Link, load: Term, following: ReadonlyMap<Link, readonly Link[]>): boolean {
    const history = this.history.before;
    const isSame = (path: readonly Link[], other: Term) => {
      // Only the address matters, so it is restated for the start of the link.
      const restate = (arg: Term) =>
        path.reduceRight(
          (term, later, at) =>
            history.throughout((path[at - 1] ?? link).before, history.atStartOf(later.before, term)),
          arg,
        );
      return (
        other.label === load.label &&
        other.args.every((arg, at) => !this.refute(link, restate(arg), load.args[at]))
      );
    };
    const isOnEveryWay = (path: readonly Link[]): boolean =>
      following.get(path.at(-1) ?? link)?.every((next) => {
        const { loads, effects } = next.before;
        const call = effects.find(({ instr }) => instr.isCall)?.position ?? Infinity;
        const onward = [...path, next];
        if (loads.some((other) => (other.access as Access).position <= call && isSame(onward, other)))
          return true;
        this.budget.spend(1);
        return call === Infinity && onward.length < HOISTING_DEPTH && isOnEveryWay(onward);
      }) ?? false;
    return isOnEveryWay([]);
  }

  refute(link: Link, before: Term, after: Term): Refutation | undefined {
    const refutation = this.prove({ link, before, after, parent: undefined });
    if (refutation) {
      this.theory?.failures.push(refutation.goal);
      // The next refutation must show its own cause.
      this.refuted.clear();
    }
    this.trail.length = 0;
    return refutation;
  }

  /** It may be called in the middle of another proof, whose assumptions it shares. */
  private prove(goal: Goal): Refutation | undefined {
    const { goals, choices, trail } = this;
    const [goalCount, choiceCount, trailLength] = [goals.length, choices.length, trail.length];
    goals.push(goal);
    let refutation: Refutation | undefined;
    let alternatives: Refutation[] | undefined;
    while (goals.length > goalCount && !refutation) {
      this.budget.spend(1);
      refutation = this.step(goals.pop() as Goal);
      while (refutation && choices.length > choiceCount) {
        alternatives ??= [];
        if (alternatives.length < MOST_ALTERNATIVES && !alternatives.includes(refutation))
          alternatives.push(refutation);
        refutation = this.backtrack(refutation);
      }
      while (choices.length > choiceCount && choices[choices.length - 1].goalCount >= goals.length)
        choices.pop();
    }
    if (refutation) this.takeBack(goalCount, trailLength);
    return refutation && alternatives ? { ...refutation, alternatives } : refutation;
  }

  private consult(theory: Theory, goal: Goal): Refutation | undefined {
    if (this.nesting === MOST_NESTING) return { goal };
    this.nesting++;
    const answer = theory.decide(
      goal,
      (before, after) => !this.prove({ link: goal.link, before, after, parent: goal }),
    );
    this.nesting--;
    // Such a goal has been asked earlier already, and asking twice on each trip round a loop takes exponential time.
    if (answer === 'ask earlier' && goal.link.from && !hasVariable(goal)) return this.goBack(goal);
    return answer === 'proved' ? undefined : { goal };
  }

  private backtrack(refutation: Refutation): Refutation | undefined {
    const choice = this.choices[this.choices.length - 1];
    const { retry, goal } = choice;
    this.takeBack(choice.goalCount, choice.trailLength);
    choice.firstRefutation ??= refutation;
    choice.retry = undefined;
    if (retry) return retry();
    this.choices.pop();
    getOrCreate(this.refuted, goal.link, () => new PairSet()).add(goal.before, goal.after);
    return choice.firstRefutation;
  }

  private takeBack(goalCount: number, trailLength: number): void {
    this.goals.length = goalCount;
    for (const [set, first, second] of this.trail.splice(trailLength)) set.delete(first, second);
  }

  private offer(goal: Goal, retry: () => Refutation | undefined): void {
    const { goals, trail } = this;
    this.choices.push({
      goal,
      retry,
      goalCount: goals.length,
      trailLength: trail.length,
      firstRefutation: undefined,
    });
  }

  private assume(set: PairSet, first: object, second: object): boolean {
    const isNew = set.add(first, second);
    if (isNew) this.trail.push([set, first, second]);
    return isNew;
  }

  private require(parent: Goal, before: Term, after: Term, earlier?: Link): undefined {
    this.goals.push({
      link: earlier ?? parent.link,
      before,
      after,
      parent,
      isEarlier: earlier !== undefined,
    });
  }

  private step(goal: Goal): Refutation | undefined {
    const { link, before, after } = goal;
    if (before === ZERO && after === ZERO) return undefined;
    if (before === UNDEFINED) return this.acceptAny(after);
    if (before.args.length + after.args.length > 0) {
      if (this.refuted.size > 0 && this.refuted.get(link)?.has(before, after)) return { goal };
      if (!this.assume(link.assumed, before, after)) return undefined;
    }
    const { theory } = this;
    if (theory?.concerns(goal)) this.offer(goal, () => this.consult(theory, goal));
    const [simpleBefore, simpleAfter] = [shortcutOf(before), shortcutOf(after)];
    if (!simpleBefore && !simpleAfter) return this.compare(goal);
    // One function may have the zero in sight where the other does not.
    this.offer(goal, () => this.compare(goal));
    return this.require(goal, simpleBefore ?? before, simpleAfter ?? after);
  }

  /** Where the first function's value is undefined it made no load, so one that the second makes for it is new. */
  private acceptAny(value: Term): undefined {
    if (value.args.length === 0) return;
    rewrite(value, (term) => {
      this.budget.spend(1);
      if (term.access && this.history.after.isPostponed(term.access)) this.newLoads.add(term.access.instr);
      return term;
    });
  }

  private compare(goal: Goal): Refutation | undefined {
    const { link, before, after } = goal;
    if (before.kind === Kind.offset)
      return this.require(goal, before.args[0], offset(after, -before.amount, after.instr ?? before.instr));
    // Bits that were undefined may now be anything.
    if (before.kind === Kind.insert && before.args[1] === UNDEFINED)
      return this.require(goal, before.args[0], part(after, before.index as SubRegisterIndex, before.shape));
    if (before.kind === Kind.insert && after.kind === Kind.widen && before.index === after.index) {
      this.require(goal, before.args[1], ZERO);
      return this.require(goal, before.args[0], after.args[0]);
    }
    // A zero that is in sight has lost its widening.
    if (before.kind === Kind.widen && after === ZERO) return this.require(goal, before.args[0], ZERO);
    if (after.kind === Kind.widen && before === ZERO) return this.require(goal, ZERO, after.args[0]);
    const joined = before.kind === Kind.join ? before : after.kind === Kind.join ? after : undefined;
    if (joined && !before.isVariable) {
      for (const index of joined.indices)
        this.require(goal, part(before, index, joined.shape), part(after, index, joined.shape));
      return undefined;
    }
    if (hasVariable(goal) && link.from) return this.goBack(goal);
    // At the entry, a virtual register holds nothing yet.
    if (before.isVariable && (before.reg ?? before.args[0].reg)?.isVirtual) return this.acceptAny(after);
    if (joined) {
      for (const [at, index] of joined.indices.entries())
        this.require(goal, part(before, index, joined.shape), joined.args[at]);
      return undefined;
    }
    if (before.label !== after.label && before.operation?.whenZero) return this.tryZeroInput(goal, 0);
    return this.compareAlike(goal);
  }

  /** An input from further up may be a zero that only the second function has in sight. */
  private tryZeroInput(goal: Goal, at: number): Refutation | undefined {
    const { before, after } = goal;
    if (at === 2) return { goal };
    const simple = before.args[at]?.isVariable && shortcutOf(before.with(before.args.with(at, ZERO)));
    if (!simple) return this.tryZeroInput(goal, at + 1);
    this.offer(goal, () => this.tryZeroInput(goal, at + 1));
    this.require(goal, before.args[at], ZERO);
    return this.require(goal, simple, after);
  }

  private goBack(goal: Goal): Refutation | undefined {
    const { link } = goal;
    const { reg } = goal.before;
    if (goal.before === goal.after && reg && !reg.isVirtual && this.isUnchanging(reg)) return;
    // The theory may yet prove the goal that this one is part of.
    if (this.theory && isDrifting(goal)) return { goal };
    const before = this.history.before.atStartOf(link.before, goal.before);
    // If the goal holds, the first function has already made these loads.
    const after = this.history.after.atStartOf(link.after, goal.after, (load) =>
      this.assume(link.assumed, load, load),
    );
    if (!link.from || !this.assume(link.from.assumed, before, after)) return;
    // The shortest way to the entry is tried first: a false goal fails there before loops can grow it.
    const { incoming } = link.from;
    for (let at = incoming.length - 1; at >= 0; at--) {
      const earlier = incoming[at];
      const [one, other] = [this.history.before, this.history.after];
      this.require(
        goal,
        one.throughout(earlier.before, before),
        other.throughout(earlier.after, after),
        earlier,
      );
    }
    return undefined;
  }

  private compareAlike(goal: Goal): Refutation | undefined {
    const { link, before, after } = goal;
    const { kind, args } = before;
    const isAlike =
      kind === after.kind &&
      kind !== Kind.late &&
      before.label === after.label &&
      before.output === after.output &&
      before.reg === after.reg &&
      args.length === after.args.length &&
      (kind !== Kind.outcome || link.partners[before.amount] === after.amount);
    if (!isAlike) return { goal };
    if (before.access && after.access) {
      const obstacle = this.obstacleBetween(goal, before.access, after.access);
      if (obstacle) return { goal, obstacle };
      if (!this.history.before.isPostponed(before.access))
        this.assume(link.assumed, after.access, after.access);
    }
    const requireAll = (others: readonly Term[]) => {
      for (let at = args.length - 1; at >= 0; at--) this.require(goal, args[at], others[at]);
      return undefined;
    };
    if (before.operation?.commutes && after.args[0] !== after.args[1])
      this.offer(goal, () => requireAll([after.args[1], after.args[0], ...after.args.slice(2)]));
    return requireAll(after.args);
  }

  /** An effect that comes before only one of two loads, and may change what they read. */
  private obstacleBetween({ link, before, after }: Goal, first: Access, second: Access): Instr | undefined {
    if (first.position === second.position && !link.isReordered) return undefined;
    this.budget.spend(link.partners.length / 16);
    for (const [position, partner] of link.partners.entries()) {
      if (position < first.position === partner < second.position) continue;
      const effect = link.after.effects[partner];
      const canPass =
        this.memory.before.canPass({ ...first, args: before.args }, link.before.effects[position]) ||
        (first.bytes !== undefined &&
          claimOf(first, this.memory.before) === claimOf(second, this.memory.after) &&
          this.memory.after.canPass({ ...second, args: after.args }, effect));
      if (!canPass) return effect.instr;
    }
    return undefined;
  }
}

function hasVariable({ before, after }: Goal): boolean {
  return before.isVariable || after.isVariable || (after.kind === Kind.offset && after.args[0].isVariable);
}

/** Whether the goal keeps coming round a loop with one side changed, so that the induction would never close. */
function isDrifting({ link, before, after, parent }: Goal): boolean {
  let tripCount = 0;
  for (let goal = parent, count = 0; goal && count < LONGEST_LOOP; goal = goal.parent, count++)
    if (goal.link === link && (goal.before === before) !== (goal.after === after)) tripCount++;
  return tripCount > MOST_TRIPS;
}

function claimOf({ instr }: Access, { names }: Memory): string {
  return `${instr.memoryOperands.map(({ flags }) => flags)} ${names.ofAccesses(instr)}`;
}
