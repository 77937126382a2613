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

const onEveryTarget = ({ name }: Platform) => (['x86-64', 'aarch64', 'riscv64'].includes(name) ? 0.98 : 0.95);

/** Until the frame is laid out, MIR does not say that a function pushes its arguments. */
const beforeFrame = ({ name }: Platform) => (name === 'x86-64' ? ['-no-x86-call-frame-opt'] : []);

export const PASSES: readonly PassUnderTest[] = [
  // On a restart, stack colouring crashes on the lifetime markers that are still there at this point.
  { pass: 'early-tailduplication', llcFlags: () => ['-no-stack-coloring'], agreement: onEveryTarget },
  { pass: 'machine-sink', agreement: ({ name }) => (name === 'x86-64' ? 0.98 : 0.95) },
  { pass: 'machine-cp', llcFlags: beforeFrame, agreement: onEveryTarget },
  { pass: 'postra-machine-sink', llcFlags: beforeFrame, agreement: onEveryTarget },
  { pass: 'shrink-wrap', llcFlags: beforeFrame, agreement: onEveryTarget },
  { pass: 'tailduplication', agreement: onEveryTarget },
  { pass: 'machine-cp', point: 'machine-cp,1', agreement: onEveryTarget },
];
