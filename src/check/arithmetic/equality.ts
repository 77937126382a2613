// Proves two terms equal by what they compute.
//
// Each is opened down to a frontier of terms that stay unknown. Those that the prover shows to be equal on
// the two sides become one variable. If the two expressions are not then equal, the frontier moves down.

import { verify } from '../../analysis/verify';
import type { MachineFunction } from '../../machine/function';
import { possibleStages } from '../../machine/stage';
import type { Target } from '../../machine/target/target';
import { getOrCreate } from '../../support/collections';
import { part } from '../parts';
import type { Goal, Theory } from '../prover';
import { inputOf, type Term } from '../term';
import { type Budget, type Pair, pairOf, SIDES, type Side } from '../verdict';
import { constant, type Expression, variable } from './expression';
import { type ArithmeticSetting, definitionBy } from './machine';
import { type Fingerprints, sample } from './samples';
import { solve } from './solver';
import { compute, fit, isComputable, isWiring, termWidth, type Undefined } from './values';
import { wholeOf } from './widths';

/** How often the frontier moves, how wide it may grow, and how many forks a whole question may go back over. */
const MOST_ROUNDS = 10;
const MOST_UNKNOWNS = 48;
const MOST_STEPS_BACK = 4;
const SAMPLE_COUNT = 32;
/** For one function. */
const MOST_HARD_QUESTIONS = 3;

export class Arithmetic implements Theory {
  /** Why a question that no sample refuted was left open. */
  obstacle: 'too hard' | 'no solver' | undefined = undefined;
  readonly failures: Goal[] = [];
  private hardCount = 0;
  private readonly target: Target;
  private readonly definitions: Pair<Definitions>;
  private readonly stepsBack = new Set<Goal>();

  constructor(
    functions: Pair<MachineFunction>,
    settings: Pair<ArithmeticSetting>,
    private readonly fingerprints: Fingerprints,
    private readonly budget: Budget,
  ) {
    this.target = settings.before.target;
    this.definitions = pairOf((side) => new Definitions(functions[side], settings[side]));
  }

  concerns({ before, after }: Goal): boolean {
    if (before.isVariable && after.isVariable) return false;
    return isComputable(before, this.target) || isComputable(after, this.target);
  }

  decide(goal: Goal, holds: (before: Term, after: Term) => boolean): ReturnType<Theory['decide']> {
    const { target, fingerprints } = this;
    const [width = termWidth(goal.after, target) ?? 64, otherWidth = width] = SIDES.map((side) =>
      termWidth(goal[side], target),
    );
    if (width !== otherWidth || width > 64 || !fingerprints.mayBeEqual(goal)) return 'unproved';

    const frontier = new Frontier(goal, width, target, this.definitions, this.budget);
    let mayGoBack = false;
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const unknowns = frontier.unknowns();
      if (unknowns.before.length + unknowns.after.length > MOST_UNKNOWNS) break;
      frontier.pair(
        unknowns,
        (before, after) =>
          (before !== goal.before || after !== goal.after) &&
          fingerprints.mayBeEqual({ link: goal.link, before, after }) &&
          holds(before, after),
      );
      if (this.areEqual(frontier.expressions())) return 'proved';
      mayGoBack = SIDES.some((side) => unknowns[side].some(({ reg }) => reg));
      if (!frontier.advance(unknowns)) break;
    }
    if (!mayGoBack || this.stepsBackTo(goal) >= MOST_STEPS_BACK) return 'unproved';
    this.stepsBack.add(goal);
    return 'ask earlier';
  }

  private stepsBackTo(last: Goal): number {
    let count = 0;
    for (let goal = last.parent; goal; goal = goal.parent) {
      this.budget.spend(1);
      if (this.stepsBack.has(goal)) count++;
    }
    return count;
  }

  private areEqual({ before, after }: Pair<Expression>): boolean {
    const differs = before.equals(after).not();
    if (differs.value !== undefined) return differs.value === 0n;
    const hints = differs.nodes.flatMap(({ numbers }) => numbers.flatMap((number) => [number, -number]));
    for (let round = 0; round < SAMPLE_COUNT; round++) {
      this.budget.spend(differs.nodes.length / 4);
      if (differs.substitute(({ name, width }) => constant(sample(name, round + 3, hints), width)).value)
        return false;
    }
    if (this.hardCount >= MOST_HARD_QUESTIONS) return false;
    this.budget.spend(500);
    const answer = solve(differs);
    if (answer === 'too hard') this.hardCount++;
    if (answer === 'too hard' || answer === 'no solver') this.obstacle = answer;
    return answer === 'impossible';
  }
}

/** Says what a register is in terms of others, where that is the same on every path. */
class Definitions {
  private readonly known = new Map<Term, Term | undefined>();
  private isSsa: boolean | undefined = undefined;

  constructor(
    private readonly fn: MachineFunction,
    private readonly setting: ArithmeticSetting,
  ) {}

  of(input: Term): Term | undefined {
    const { reg } = input;
    if (!reg) return undefined;
    return getOrCreate(this.known, input, () => {
      if (!reg.isVirtual) {
        const whole = wholeOf(reg, this.setting.target);
        const index = whole.indexOf(reg);
        // `part` would give the register itself back.
        return index && part(inputOf(whole).with([]), index, whole).with([inputOf(whole)]);
      }
      // A definition holds at a use only if it dominates the use, which the verifier sees to in SSA form.
      this.isSsa ??= `${this.fn.get(possibleStages)}` === 'ssa' && verify(this.fn).length === 0;
      const instr = this.isSsa ? reg.definition : undefined;
      return instr && definitionBy(instr, this.setting)?.registers.read(reg);
    });
  }
}

class Frontier {
  private readonly opened = pairOf(() => new Set<Term>());
  private readonly variables = pairOf(() => new Map<Term, Expression>());
  private readonly paired = new Set<Expression>();
  private readonly tried = new Map<Term, Set<Term>>();
  private variableCount = 0;

  constructor(
    private readonly roots: Pair<Term>,
    private readonly width: number,
    private readonly target: Target,
    private readonly definitions: Pair<Definitions>,
    private readonly budget: Budget,
  ) {
    for (const side of SIDES) if (isComputable(roots[side], target)) this.opened[side].add(roots[side]);
  }

  expressions(): Pair<Expression> {
    return pairOf((side) => this.expressionOf(side, []));
  }

  /** The terms that the expressions still depend on. */
  unknowns(): Pair<Term[]> {
    return pairOf((side) => {
      const met: Term[] = [];
      const { variables } = this.expressionOf(side, met);
      return met.filter((term) => variables.includes(this.variables[side].get(term) as Expression));
    });
  }

  pair(unknowns: Pair<readonly Term[]>, areEqual: (before: Term, after: Term) => boolean): void {
    for (const before of unknowns.before) {
      const tried = getOrCreate(this.tried, before, () => new Set<Term>());
      const isNamesake = (after: Term) =>
        Number(after.label === before.label && `${after.reg}` === `${before.reg}`);
      for (const after of unknowns.after.toSorted((one, other) => isNamesake(other) - isNamesake(one))) {
        const [kept, dropped] = [
          this.variables.before.get(before),
          this.variables.after.get(after),
        ] as Expression[];
        if (kept === dropped || tried.has(after) || !this.areAsWide(before, after)) continue;
        tried.add(after);
        if (!areEqual(before, after)) continue;
        this.paired.add(kept);
        for (const variables of Object.values(this.variables))
          for (const [term, each] of variables) if (each === dropped) variables.set(term, kept);
      }
    }
  }

  /** Opens the terms that have no counterpart, or failing that, all. Returns whether any could be opened. */
  advance(unknowns: Pair<readonly Term[]>): boolean {
    const closed = SIDES.flatMap((side) =>
      unknowns[side]
        .filter((term) => isComputable(term, this.target) || this.definitions[side].of(term))
        .map((term) => ({ side, term })),
    );
    const single = closed.filter(
      ({ side, term }) => !this.paired.has(this.variables[side].get(term) as Expression),
    );
    // A register that is part of another says nothing new, unless the other is in sight.
    const computed = single.filter(({ term }) => !term.reg || term.reg.isVirtual);
    for (const { side, term } of [computed, single, closed].find((some) => some.length > 0) ?? [])
      this.opened[side].add(term);
    return closed.length > 0;
  }

  private areAsWide(before: Term, after: Term): boolean {
    const [one, other] = [termWidth(before, this.target), termWidth(after, this.target)];
    return one === other || one === undefined || other === undefined;
  }

  private expressionOf(side: Side, met: Term[]): Expression {
    const { target, budget } = this;
    // The first function may take any value for what is undefined. The second must be right for every one.
    let undefinedCount = 0;
    const anything: Undefined = (width) =>
      side === 'before' ? constant(0, width) : variable(`undefined ${undefinedCount++}`, width);
    const values = new Map<Term, Expression>();
    for (const pending = [this.roots[side]]; pending.length > 0; ) {
      budget.spend(1);
      const term = pending[pending.length - 1];
      const isOpen = this.opened[side].has(term) || isWiring(term, target);
      const definition = isOpen ? this.definitions[side].of(term) : undefined;
      const inputs = definition ? [definition] : isOpen ? term.args : [];
      const waiting = inputs.find((input) => !values.has(input));
      if (waiting) {
        pending.push(waiting);
        continue;
      }
      pending.pop();
      const args = inputs.map((input) => values.get(input) as Expression);
      if (!isOpen) met.push(term);
      const unknown = () =>
        getOrCreate(this.variables[side], term, () => variable(`${this.variableCount++}`, 64));
      values.set(term, definition ? args[0] : isOpen ? compute(term, args, target, anything) : unknown());
    }
    return fit(values.get(this.roots[side]) as Expression, this.width, anything);
  }
}
