/** A question that a pass asks about a move that it has already proved legal. */
export interface DecisionDefinition<Verdict, Context> {
  /** Lets tools answer a decision without knowing it. */
  readonly kind: 'yes-or-no' | 'order' | 'choice' | 'number';
  readonly description: string;
  /** Returns the answer in a form that the pass can act on, or throws what is wrong with it. */
  accept(answer: unknown, proposed: Verdict, context: Context): Verdict;
}

export type Decisions = Record<string, DecisionDefinition<unknown, unknown>>;
export type VerdictOf<Definition> =
  Definition extends DecisionDefinition<infer Verdict, infer _> ? Verdict : never;
export type ContextOf<Definition> =
  Definition extends DecisionDefinition<infer _, infer Context> ? Context : never;

export function yesOrNo<Context>(description: string): DecisionDefinition<boolean, Context> {
  return {
    kind: 'yes-or-no',
    description,
    accept: (answer) => (typeof answer === 'boolean' ? answer : refuse('true or false')),
  };
}

/** The verdict is a list of candidates, best first. An answer may reorder and drop them, but not add any. */
export function ordering<Item, Context>(description: string): DecisionDefinition<readonly Item[], Context> {
  return {
    kind: 'order',
    description,
    accept(answer, proposed) {
      const offered = new Set(proposed);
      const isValid = Array.isArray(answer) && answer.every((item) => offered.delete(item));
      return isValid ? answer : refuse('a list of the candidates given, each at most once');
    },
  };
}

/** The verdict is one of the context's `candidates`. */
export function choice<Item, Context extends { readonly candidates: readonly Item[] }>(
  description: string,
): DecisionDefinition<Item, Context> {
  return {
    kind: 'choice',
    description,
    accept: (answer, _, { candidates }) =>
      candidates.includes(answer as Item) ? (answer as Item) : refuse("one of the context's candidates"),
  };
}

/** The verdict is a cost, a priority or a limit. */
export function quantity<Context>(description: string): DecisionDefinition<number, Context> {
  return {
    kind: 'number',
    description,
    accept: (answer) => (Number.isFinite(answer) ? (answer as number) : refuse('a finite number')),
  };
}

function refuse(expected: string): never {
  throw new Error(`the answer must be ${expected}`);
}
