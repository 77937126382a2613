// Says why a proof has failed.

import type { Block } from '../machine/block';
import type { Doubts } from './doubts';
import type { Effect } from './machine';
import { type Link, type Misalignment, wayTo } from './product';
import type { Goal, Prover, Refutation } from './prover';
import { Kind, type Term, ZERO } from './term';
import { type Evidence, type Pair, pairOf, type Side, type Verdict } from './verdict';

/** How many doubted mismatches to look past, for one that is evidence. */
const MOST_DOUBTS = 4;

/** Two effects that run together, of which an argument is not shown to be equal. */
interface Mismatch {
  readonly refutation: Refutation;
  readonly effects: Pair<Effect>;
  readonly argument: number;
}

export function* mismatchesIn(links: readonly Link[], prover: Prover): Generator<Mismatch, undefined> {
  for (const link of links) {
    for (const [position, partner] of link.partners.entries()) {
      const effects = { before: link.before.effects[position], after: link.after.effects[partner] };
      for (const [argument, value] of effects.before.args.entries()) {
        const refutation = prover.refute(link, value, effects.after.args[argument]);
        if (refutation) yield { refutation, effects, argument };
      }
    }
  }
}

/** `links` lead up to the misalignment. A value that differs on the way is the earlier fault. */
export function explainMisalignment(
  misalignment: Misalignment,
  links: readonly Link[],
  prover: Prover,
  doubts: Doubts,
): Verdict {
  const doubt = doubts.aboutMisalignment(misalignment);
  // Values mean nothing once effects are out of order, or may be paired wrongly.
  const mismatches = mismatchesIn(
    misalignment.link.isReordered || doubt ? links.slice(0, -1) : links,
    prover,
  );
  const way = wayTo(misalignment.link);
  const certain: Verdict | undefined = doubt
    ? undefined
    : {
        verdict: 'differs',
        reason: misalignment.reason,
        ...pairOf((side) => evidenceOf(way, side, misalignment[side])),
      };
  const { value: first } = mismatches.next();
  if (first) return explainMismatches(first, mismatches, doubts, certain);
  return certain ?? { verdict: 'unchecked', reason: `${doubt}` };
}

/** `otherwise` is the verdict if all are in doubt. */
export function explainMismatches(
  first: Mismatch,
  rest: Iterator<Mismatch, undefined>,
  doubts: Doubts,
  otherwise?: Verdict,
): Verdict {
  const reasons: string[] = [];
  for (let each: Mismatch | undefined = first; each; each = rest.next().value) {
    const doubt = doubts.aboutPath(each.refutation) ?? doubts.aboutValues(each.refutation, each.effects);
    if (!doubt) return explainMismatch(each);
    // Past a branch that is in doubt, the arms may be paired wrongly.
    if (reasons.push(doubt) > MOST_DOUBTS || each.effects.before.instr.isBranch)
      return { verdict: 'unchecked', reason: reasons[0] };
  }
  return otherwise ?? { verdict: 'unchecked', reason: reasons[0] };
}

function explainMismatch({ refutation, effects, argument }: Mismatch): Verdict {
  const links = wayTo(refutation.goal.link);
  for (let goal: Goal = refutation.goal; goal.parent; goal = goal.parent)
    if (goal.parent.link !== goal.link || goal.parent.before.isVariable || goal.parent.after.isVariable)
      append(links, goal);

  // Constants are moved to one side as a proof goes on, so show the sums where they first disagreed.
  let culprit = refutation.goal;
  while (
    culprit.parent &&
    constantOf(culprit.before) !== constantOf(culprit.after) &&
    isUnbalanced(culprit.parent)
  )
    culprit = culprit.parent;
  const evidence = (side: Side): Evidence => ({
    ...evidenceOf(links, side, effects[side]),
    origin: { description: describe(culprit[side], !culprit.link.from), instr: culprit[side].instr },
  });
  const source = effects.before.sources?.[argument];
  const subject = typeof source === 'object' ? `the value of ${source}` : `${source}`;
  const obstacle = refutation.obstacle ?? culprit.before.obstacle ?? culprit.after.obstacle;
  const cause = obstacle ? `: a load has moved past '${obstacle}', which may change what it reads` : '';
  return { verdict: 'differs', reason: `${subject} differs${cause}`, ...pairOf(evidence) };
}

/** Adds the link of the goal's parent, if the question crossed a fork between the two. */
function append(links: Link[], goal: Goal): void {
  const later = goal.parent?.link;
  if (later?.from?.incoming.includes(goal.link)) links.push(later);
}

const constantOf = (term: Term) => (term.kind === Kind.offset ? term.amount : 0);
const isUnbalanced = ({ before, after }: Goal) => constantOf(before) !== constantOf(after);

function evidenceOf(links: readonly Link[], side: Side, effect: Effect | undefined): Evidence {
  const path: Block[] = [];
  for (const link of links) {
    const { blocks, startsMidBlock } = link[side];
    const end = link === links.at(-1) && effect ? blocks.lastIndexOf(effect.instr.block) + 1 : blocks.length;
    for (let at = startsMidBlock ? 1 : 0; at < end; at++) path.push(blocks[at]);
  }
  return { at: effect?.instr ?? (path.at(-1) as Block), path };
}

export function describe(term: Term, isAtEntry: boolean): string {
  if (term.kind === Kind.undefined) return 'an undefined value';
  if (term === ZERO || (term.kind === Kind.offset && term.args[0] === ZERO))
    return `the constant ${constantOf(term)}`;
  if (term.reg) return `what ${term.reg} held ${isAtEntry ? 'on entry' : 'earlier'}`;
  if (term.kind === Kind.part) return `the ${term.label} of ${term.args[0].reg ?? 'the result of'}`;
  if (!term.instr) return term.label;
  return typeof term.output === 'string' ? `$${term.output} from` : 'the result of';
}
