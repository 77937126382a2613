import type { Block } from '../machine/block';

/** A `landingpad` and the lines of its clauses, without its metadata. */
const LANDING_PAD = /= landingpad .*((?:\n(?:cleanup|catch |filter ).*)+)/;

/** What a landing pad catches. Undefined if the IR does not tell. */
export function caughtBy({ fn, irBlock }: Block): string | undefined {
  const lines = fn.ir?.body.blocks.get(irBlock?.replace(/^"(.*)"$/, '$1') ?? '');
  return LANDING_PAD.exec(lines?.join('\n') ?? '')?.[1].replace(/, !\w.*$/, '');
}
