// Compares two versions of a function. docs/check.md states the model.
//
// Each function is cut at its forks into segments, which are run on symbolic values (segment.ts).
// The two are walked side by side, and the effects of segments that run together are paired
// (product.ts). What remains is to prove that paired effects get equal values (prover.ts).

import { verify } from '../analysis/verify';
import type { MachineFunction } from '../machine/function';
import { isGeneric, possibleStages } from '../machine/stage';
import type { PhysicalRegister } from '../machine/target/registers';
import { StandInTables } from '../machine/target/stand-in';
import { compareByArithmetic } from './arithmetic';
import { aboutInstrumentation, Doubts } from './doubts';
import { explainMisalignment, explainMismatches, mismatchesIn } from './explain';
import { checkMarkers } from './markers';
import { isHarmless, Memory } from './memory';
import { namesOf } from './names';
import { type Link, Product } from './product';
import { withoutFrameCode } from './prologues';
import { Prover, type Theory } from './prover';
import type { Setting } from './registers';
import { checkSavePoints } from './save-points';
import { Segments } from './segment';
import { settingsFor } from './settings';
import { simplified } from './simplify';
import { Summary } from './summary';
import type { Access, Term } from './term';
import { Budget, type Pair, pairOf, Unchecked, type Verdict } from './verdict';

export function checkFunction(before: MachineFunction, after: MachineFunction): Verdict {
  try {
    const verdict = compare({ before, after });
    const instrumentation = verdict.verdict === 'differs' && aboutInstrumentation({ before, after });
    if (instrumentation) throw new Unchecked(instrumentation);
    const isAcrossAllocation = isAllocated(before) !== isAllocated(after) && !isGeneric(before);
    if (verdict.verdict === 'differs' && isAcrossAllocation && after.properties.hasNoVirtualRegisters)
      throw new Unchecked('registers are allocated in only one of the two');
    return verdict;
  } catch (error) {
    if (error instanceof Unchecked) return { verdict: 'unchecked', reason: error.message };
    // The model trusts operands to be what their opcodes say.
    for (const fn of [before, after]) for (const { message, at } of verify(fn)) throw fn.error(message, at);
    throw error;
  }
}

/** Tries the functions as they are, and then in the forms that hide more of what passes do. */
function compare(functions: Pair<MachineFunction>): Verdict {
  const comparison = new Comparison(functions);
  const broken = checkMarkers(comparison.summaries, namesOf(functions));
  if (broken?.verdict === 'differs') return broken;
  let outcome = comparison.decide();
  const bare = outcome.verdict === 'unproved' ? withoutFrameCode(functions) : undefined;
  const comparisonOf = (form: Pair<MachineFunction>) => new Comparison(form, bare !== undefined);
  if (bare) outcome = comparisonOf(bare).decide();
  const simple = outcome.verdict === 'unproved' ? simplified(bare ?? functions) : undefined;
  if (simple) {
    const retried = comparisonOf(simple).decide();
    // A difference is best shown in the instructions as they were written, unless it was only of spills.
    if (retried.verdict !== 'unproved' || simple.hadSpills) outcome = retried;
  }
  if (outcome.verdict === 'unproved') outcome = comparisonOf(bare ?? functions).decideByArithmetic(outcome);
  if (simple && outcome.verdict === 'unproved') {
    const retried = comparisonOf(simple).decideByArithmetic(outcome);
    if (retried.verdict === 'same') outcome = retried;
  }
  const verdict = outcome.verdict === 'unproved' ? outcome.explain() : outcome;
  return verdict.verdict === 'same' ? (broken ?? verdict) : verdict;
}

/** A proof that has failed. Finding out why is slow, and needless if another form of the functions is proved. */
interface Unproved {
  readonly verdict: 'unproved';
  /** The verdict is `unchecked` if a correct rewrite could account for the mismatch. */
  explain(): Verdict;
}

type Outcome = Verdict | Unproved;

function unproved(explain: () => Verdict): Unproved {
  let verdict: Verdict | undefined;
  return {
    verdict: 'unproved',
    explain() {
      verdict ??= explain();
      return verdict;
    },
  };
}

function isAllocated(fn: MachineFunction): boolean {
  return fn.get(possibleStages).some((stage) => stage !== 'ssa' && stage !== 'generic');
}

class Comparison {
  readonly summaries: Pair<Summary>;
  private readonly memory: Pair<Memory>;
  private readonly settings: Pair<Omit<Setting, 'ignoresLaneMask'>>;
  private readonly budget: Budget;
  private readonly isUnchanging: (reg: PhysicalRegister) => boolean;

  constructor(
    private readonly functions: Pair<MachineFunction>,
    lacksFrameCode = false,
  ) {
    const { before, after } = functions;
    const { target } = before;
    if (target.tables instanceof StandInTables) throw new Unchecked('no plugin describes its target');
    if (target.tables !== after.target.tables) throw new Unchecked('the two are for different targets');
    if (before.blocks.length === 0 || after.blocks.length === 0) throw new Unchecked('it has no body');
    if (Boolean(before.frame.isLaidOut) !== Boolean(after.frame.isLaidOut))
      throw new Unchecked('the frame is laid out in only one of the two');
    if (isGeneric(before) || isGeneric(after)) throw new Unchecked('its instructions are not selected yet');

    this.summaries = pairOf((side) => new Summary(functions[side]));
    const { settings, isUnchanging } = settingsFor(this.summaries, lacksFrameCode);
    this.settings = settings;
    this.isUnchanging = isUnchanging;
    this.memory = pairOf((side) => new Memory(functions[side], settings[side].names));
    this.budget = new Budget(this.summaries.before.instrCount + this.summaries.after.instrCount);
  }

  decide(): Outcome {
    const verdict = this.attempt(this.divide());
    if (verdict.verdict !== 'unproved') return checkSavePoints(this.functions, this.memory) ?? verdict;

    // A pass may have dropped a branch that decided nothing.
    const sides = this.divide();
    const hasIdle = [sides.before, sides.after]
      .map(({ control }) => control.skipIdleBranches())
      .includes(true);
    const retried = hasIdle ? this.attempt(sides) : verdict;
    if (retried.verdict !== 'unproved') return checkSavePoints(this.functions, this.memory) ?? retried;

    if (
      this.functions.before.target.lanes.hasLaneMask &&
      this.attempt(this.divide(true)).verdict !== 'unproved'
    )
      throw new Unchecked('values are computed with other lanes active');
    return verdict;
  }

  /** Tries again by what the instructions compute. */
  decideByArithmetic(failed: Unproved): Outcome {
    const { functions, settings, memory, budget } = this;
    const attempt = (sides: Pair<Segments>, theory: Theory) => {
      const outcome = this.attempt(sides, theory);
      if (outcome.verdict !== 'unproved') return checkSavePoints(functions, memory) ?? outcome;
      // The search for a counterexample starts from the failures that this meets.
      outcome.explain();
      return undefined;
    };
    const verdict = compareByArithmetic({ functions, settings, memory, budget, attempt });
    if (verdict?.verdict !== 'differs') return verdict ?? failed;
    const earlier = failed.explain();
    if (earlier.verdict !== 'differs') return verdict;
    // The first attempt may have found the cause, such as a load that has passed a store.
    const isSamePlace = verdict.after.at === earlier.after.at && earlier.reason.startsWith(verdict.reason);
    if (!isSamePlace) return verdict;
    const sides = pairOf((side) => ({ ...verdict[side], origin: earlier[side].origin }));
    return { ...verdict, reason: earlier.reason, ...sides };
  }

  private divide(ignoresLaneMask = false): Pair<Segments> {
    const { functions, settings, budget } = this;
    return pairOf((side) => new Segments(functions[side], { ...settings[side], ignoresLaneMask }, budget));
  }

  private attempt(sides: Pair<Segments>, theory?: Theory): Outcome {
    const { links, misalignment, following } = new Product(sides, this.memory, this.budget);
    const prover = new Prover(this.memory, this.isUnchanging, this.budget, theory);
    if (misalignment)
      return unproved(() => explainMisalignment(misalignment, links, prover, new Doubts(this.summaries)));
    const mismatches = mismatchesIn(links, prover);
    const { value: first } = mismatches.next();
    if (first) return unproved(() => explainMismatches(first, mismatches, new Doubts(this.summaries)));
    for (const link of links) {
      const risky = link.after.loads.find(
        (load) => mayAddFault(load, link, prover) && !prover.isLoadedSoon(link, load, following),
      );
      if (risky)
        return {
          verdict: 'unchecked',
          reason: `'${risky.instr}' may fault, on a path where it did not run before`,
        };
    }
    return { verdict: 'same' };
  }
}

/** Equal values do not make it safe to load earlier: the branch in between may be what guards the address. */
function mayAddFault(load: Term, link: Link, prover: Prover): boolean {
  const access = load.access as Access;
  if (prover.isMatched(link, access) || isHarmless(access.instr)) return false;
  return !link.before.loads.some((other) => other.label === load.label && !prover.refute(link, other, load));
}
