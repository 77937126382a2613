import type { Divergence, PassReport, RemarkReport } from 'mirpipe';

/** Why a move was made or refused. The pass's own reason argues the other way if a plugin overruled it. */
export function explain({ message, overruledBy, decision }: RemarkReport): string {
  if (overruledBy === undefined) return message;
  return `plugin '${overruledBy}' overruled the decision '${decision}'; the pass's own view: ${message}`;
}

/** The blocks that a remark is about, as in `bb.0 → bb.2`. */
export function route({ from, to }: RemarkReport, arrow: string): string {
  return [from, to].flatMap((block) => (block === undefined ? [] : `bb.${block}`)).join(` ${arrow} `);
}

export function describeDivergence({ pass, onlyIn, isSameAtEnd }: Divergence): string {
  const side = onlyIn ? `, which only the ${onlyIn} compiler runs` : '';
  return `at ${pass}${side}${isSameAtEnd ? ', though they end the same' : ''}`;
}

export function describeCheck(check: NonNullable<PassReport['check']>): string {
  return check.verdict === 'same' ? 'checked, and the same' : `${check.verdict}, because ${check.reason}`;
}
