// The second attempt at two functions whose terms do not match: by what their instructions compute.

import type { MachineFunction } from '../../machine/function';
import { describe } from '../explain';
import type { Memory } from '../memory';
import { Product } from '../product';
import type { Goal, Theory } from '../prover';
import type { Setting } from '../registers';
import type { Segments } from '../segment';
import { type Budget, type Pair, pairOf, Unchecked, type Verdict } from '../verdict';
import { type Finding, Search } from './counterexample';
import { Arithmetic } from './equality';
import { limitMemory } from './lift';
import { ArithmeticSegments } from './machine';
import { Fingerprints } from './samples';

export interface Problem {
  readonly functions: Pair<MachineFunction>;
  readonly settings: Pair<Omit<Setting, 'ignoresLaneMask'>>;
  readonly memory: Pair<Memory>;
  readonly budget: Budget;
  /** Compares the effects. Undefined if some value or effect is not shown to match. */
  attempt(sides: Pair<Segments>, theory: Theory): Verdict | undefined;
}

const OBSTACLES = {
  'no solver': "no value that was tried tells the two apart, and a proof needs the package 'z3-solver'",
  'too hard': 'no value that was tried tells the two apart, and the solver reached its limit',
};
/** For how many failed proofs the solver is asked to find a way there. */
const MOST_SOLVED_PATHS = 3;

/** A difference comes with a counterexample. Undefined if arithmetic has nothing to say. */
export function compareByArithmetic(problem: Problem): Verdict | undefined {
  const { functions, memory, budget } = problem;
  const { target } = functions.before;
  const semantics = target.meaning.semantics(functions.before);
  if (!semantics) return undefined;
  limitMemory();
  // Formulas would turn some results into terms that have no width.
  const plain = { ...target, meaning: { ...target.meaning, formula: () => undefined } };
  const divide = (tracksPoison: boolean) =>
    pairOf((side) => {
      const setting = {
        ...problem.settings[side],
        target: plain,
        ignoresLaneMask: false,
        semantics,
        tracksPoison,
      };
      return new ArithmeticSegments(functions[side], setting, budget);
    });

  const sides = divide(false);
  const settings = pairOf((side) => sides[side].arithmetic);
  const theory = new Arithmetic(functions, settings, new Fingerprints(target, budget), budget);
  let areAligned = false;
  try {
    areAligned = alignBranches(sides, problem);
    const verdict = problem.attempt(sides, theory);
    if (verdict) return verdict;
  } catch (error) {
    if (!(error instanceof Unchecked)) throw error;
  }

  budget.renew();
  // Frames that are laid out in different ways hold different things at one address.
  if (areAligned || !functions.before.frame.isLaidOut) {
    const hasPoison = functions.before.blocks.some((block) =>
      block.instrs.some(({ flags }) => flags.length > 0),
    );
    const search = new Search(functions, hasPoison ? divide(true) : sides, memory, areAligned);
    let finding = search.bySampling();
    for (const goal of theory.failures.slice(0, MOST_SOLVED_PATHS))
      finding ??= search.bySolving(goal, sides.before);
    if (finding) return { verdict: 'differs', ...withOrigins(finding, theory.failures[0]) };
  }
  return theory.obstacle && { verdict: 'unchecked', reason: OBSTACLES[theory.obstacle] };
}

/** A run does not say where a value went wrong, but the failed proof does. */
function withOrigins(finding: Finding, failed: Goal | undefined): Finding {
  if (!failed) return finding;
  const sides = pairOf((side) => ({
    ...finding[side],
    origin: { description: describe(failed[side], !failed.link.from), instr: failed[side].instr },
  }));
  return { ...finding, ...sides };
}

/**
 * Inverts the second function's branches that seem to test the opposite of the first's, as after the operands of
 * a comparison have changed places. It is only a guess, for the proof to confirm. Returns whether the effects line up.
 */
function alignBranches(sides: Pair<ArithmeticSegments>, { functions, memory, budget }: Problem): boolean {
  for (let didFit = false; ; ) {
    const { links, misalignment } = new Product(sides, memory, budget);
    const fingerprints = new Fingerprints(functions.before.target, budget);
    didFit ||= !misalignment;
    // Past a branch that is about to be inverted, the arms are paired wrongly.
    const stale = new Set();
    for (const link of links) {
      const [before, after] = [link.before, link.after].map(
        ({ fork, effects }) => fork?.condition && effects.at(-1)?.args[0],
      );
      const isStale =
        stale.has(link.from?.incoming[0]) ||
        (before &&
          after &&
          link !== misalignment?.link &&
          fingerprints.mayBeOpposite({ link, before, after }) &&
          sides.after.invert(link.after));
      if (isStale) stale.add(link);
    }
    if (stale.size === 0) return didFit;
  }
}
