import type { Platform } from './platforms';

/** One place in llc's pipeline where a mirpipe pass stands in for llc's. */
export interface PassUnderTest {
  readonly pass: string;
  /** For `-stop-before` and `-start-after`; by default the pass's name. */
  readonly point?: string;
  /** What llc needs on both legs to stop and restart here safely. */
  llcFlags?(platform: Platform): string[];
  /** The share of touched functions that must come out as llc's; undefined where llc does not run the pass. */
  agreement(platform: Platform): number | undefined;
}

export const PASSES: readonly PassUnderTest[] = [
  { pass: 'machine-sink', agreement: ({ name }) => (name === 'x86-64' ? 0.98 : 0.95) },
];
