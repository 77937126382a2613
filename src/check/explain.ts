import type { Block } from '../machine/block';
import type { Effect } from './machine';
import type { Link, Misfit } from './product';
import type { Goal, Refutation } from './prover';
import { Kind, type Term, ZERO } from './term';
import type { Evidence, Pair, Verdict } from './verdict';

type Side = keyof Pair<unknown>;

export function explainMisfit(misfit: Misfit): Verdict {
  const links = wayTo(misfit.link);
  const evidence = (side: Side) => evidenceOf(links, side, misfit[side]);
  return { verdict: 'differs', reason: misfit.reason, before: evidence('before'), after: evidence('after') };
}

/** `argument` is the position, among the effects' arguments, of the one that differs. */
export function explainRefutation(refutation: Refutation, effects: Pair<Effect>, argument: number): Verdict {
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
  return {
    verdict: 'differs',
    reason: `${subject} differs${cause}`,
    before: evidence('before'),
    after: evidence('after'),
  };
}

/** Adds the link of the goal's parent, if the question crossed a fork between the two. */
function append(links: Link[], goal: Goal): void {
  const later = goal.parent?.link;
  if (later?.from?.incoming.includes(goal.link)) links.push(later);
}

const constantOf = (term: Term) => (term.kind === Kind.offset ? term.amount : 0);
const isUnbalanced = ({ before, after }: Goal) => constantOf(before) !== constantOf(after);

function wayTo(last: Link): Link[] {
  const links = [];
  for (let link: Link | undefined = last; link; link = link.from?.incoming[0]) links.push(link);
  return links.reverse();
}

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
