import type { Instr } from '../machine/instr';
import type { Operand } from '../machine/operand';
import type { Formula, Shortcut } from '../machine/target/rules/meaning';
import { part, widen } from './parts';
import { Kind, offset, Term, ZERO } from './term';

interface Values {
  valueOf(operand: Operand): Term;
}

/** The value of one of the target's formulas. */
export function evaluate(formula: Formula, instr: Instr | undefined, operands: Values): Term {
  if (typeof formula === 'number') return offset(ZERO, formula, instr);
  switch (formula.kind) {
    case 'apply': {
      const args = formula.to.map((input) => evaluate(input, instr, operands));
      const term = new Term(Kind.apply, formula.operation.name, args, instr);
      term.operation = formula.operation;
      return term;
    }
    case 'plus':
      return offset(evaluate(formula.to, instr, operands), formula.constant, instr);
    case 'part':
    case 'widen':
      return (formula.kind === 'part' ? part : widen)(
        evaluate(formula.of, instr, operands),
        formula.index,
        undefined,
      );
    default:
      return operands.valueOf(formula);
  }
}

/** Stands for the other input in a shortcut's formula. */
const OTHER = { kind: 'mnemonic' } as Operand;

/** What the term comes to by its operation's laws, if its arguments are trivial. */
export function shortcutOf({ operation, args, instr }: Term): Term | undefined {
  if (!operation?.whenZero && !operation?.whenEqual) return undefined;
  const take = (shortcut: Shortcut | undefined, other: Term) =>
    shortcut && evaluate(shortcut(OTHER), instr, { valueOf: () => other });
  const [first, second] = args;
  return (
    (isZero(first) ? take(operation.whenZero?.[0], second) : undefined) ??
    (isZero(second) ? take(operation.whenZero?.[1], first) : undefined) ??
    (first === second && first.kind !== Kind.undefined ? take(operation.whenEqual, first) : undefined)
  );
}

/** One simplification can expose the zero that the next one needs. */
function isZero(term: Term | undefined): boolean {
  return term === ZERO || (term !== undefined && zeros.has(term));
}

const zeros = new WeakSet<Term>();

/** Notes that a term just built is zero by its laws, so that no search through its arguments is needed later. */
export function noteIfZero(term: Term): Term {
  if (term.operation && isZero(shortcutOf(term))) zeros.add(term);
  return term;
}
