import { choose } from './command-line';
import type { Platform } from './platforms';
import { REGISTER_COPIES, type Tally } from './tallies';

/** One place in llc's pipeline where a mirpipe pass stands in for llc's. */
export interface PassUnderTest {
  readonly pass: string;
  /** For `-stop-before` and `-start-after`; by default the pass's name. */
  readonly point?: string;
  /** Whether llc has no such pass, so that ours is added just before `point`. */
  readonly isAdded?: boolean;
  /** The nearest of llc's passes, if not the one of the same name. */
  readonly rival?: string;
  /** Settings that llc's pipeline gives the pass here, and the flags that give them to `llc -run-pass`. */
  readonly variant?: { readonly set: readonly string[]; readonly llcFlags: readonly string[] };
  /** If present, the pass is judged by this, and not function by function. */
  readonly tally?: Tally;
  /** The part of a function's body to compare, if llc's pass does other things too. */
  outline?(body: string, input: string): string;
  /** What llc needs, both when it stops here and when it restarts. */
  llcFlags?(platform: Platform): string[];
  /** The share of touched functions that must come out as llc's; undefined where llc does not run the pass. */
  agreement(platform: Platform): number | undefined;
}

const onEveryTarget = ({ name }: Platform) => (['x86-64', 'aarch64', 'riscv64'].includes(name) ? 0.98 : 0.95);

/** Until the frame is laid out, MIR does not say that a function pushes its arguments. */
const beforeFrame = ({ name }: Platform) => (name === 'x86-64' ? ['-no-x86-call-frame-opt'] : []);

const isHexagon = ({ name }: Platform) => name === 'hexagon';

const COPIES: Tally = { of: 'register copies', pattern: ({ name }) => REGISTER_COPIES[name] };
const NO_TALLY: Tally = { of: 'packets', pattern: () => undefined };

/** The labels of the blocks that still end in the skip branch that they had. llc's pass makes new ones too. */
function skippingBlocks(body: string, input: string): string {
  const labelsIn = (text: string) =>
    text
      .split(/^(?=bb\.)/m)
      .flatMap((block) => (block.includes('S_CBRANCH_EXECZ') ? block.split('\n', 1) : []));
  const original = new Set(labelsIn(input));
  return labelsIn(body)
    .filter((label) => original.has(label))
    .join('\n');
}

export const PASSES: readonly PassUnderTest[] = [
  // On a restart, stack colouring crashes on the lifetime markers that are still there at this point.
  { pass: 'early-tailduplication', llcFlags: () => ['-no-stack-coloring'], agreement: onEveryTarget },
  { pass: 'machine-sink', agreement: ({ name }) => (name === 'x86-64' ? 0.98 : 0.95) },
  { pass: 'machine-cp', llcFlags: beforeFrame, agreement: onEveryTarget },
  {
    pass: 'rdf-copy',
    point: 'hexagon-rdf-opt',
    rival: 'hexagon-rdf-opt',
    tally: { ...COPIES, isLimited: true },
    agreement: (platform) => (isHexagon(platform) ? 0 : undefined),
  },
  {
    pass: 'rdf-copy',
    point: 'postra-machine-sink',
    isAdded: true,
    rival: 'machine-cp',
    llcFlags: beforeFrame,
    tally: COPIES,
    agreement: (platform) => (isHexagon(platform) ? undefined : 0),
  },
  { pass: 'postra-machine-sink', llcFlags: beforeFrame, agreement: onEveryTarget },
  {
    pass: 'shrink-wrap',
    llcFlags: beforeFrame,
    agreement: (platform) =>
      ['hexagon', 'amdgpu'].includes(platform.name) ? undefined : onEveryTarget(platform),
  },
  { pass: 'tailduplication', agreement: onEveryTarget },
  { pass: 'machine-cp', point: 'machine-cp,1', agreement: onEveryTarget },
  {
    pass: 'rdf-copy',
    point: 'machine-cp,1',
    isAdded: true,
    rival: 'machine-cp',
    tally: COPIES,
    agreement: () => 0,
  },
  // RISC-V runs it a third time, on real moves. AArch64 does too, but only at -O3.
  {
    pass: 'machine-cp',
    point: 'machine-cp,2',
    variant: { set: ['machine-cp.useTargetMoves=true'], llcFlags: ['-mcp-use-is-copy-instr'] },
    agreement: ({ name }) => (name === 'riscv64' ? 0.98 : undefined),
  },
  {
    pass: 'post-RA-sched',
    tally: { of: 'packets', pattern: () => /{/g, isLimited: true },
    agreement: (platform) => (isHexagon(platform) ? 0 : undefined),
  },
  // Elsewhere llc's pass does nothing by default, so ours is judged by running the program alone.
  {
    pass: 'post-RA-sched',
    point: 'gc-analysis',
    variant: { set: [], llcFlags: ['-post-RA-scheduler'] },
    isAdded: true,
    tally: NO_TALLY,
    agreement: ({ name }) => (['hexagon', 'amdgpu'].includes(name) ? undefined : 0),
  },
  // AMDGPU's pipeline has no `gc-analysis` to stop at.
  {
    pass: 'post-RA-sched',
    point: 'postmisched',
    rival: 'postmisched',
    isAdded: true,
    tally: NO_TALLY,
    agreement: ({ name }) => (name === 'amdgpu' ? 0 : undefined),
  },
  {
    pass: 'si-skip-branches',
    point: 'si-pre-emit-peephole',
    rival: 'si-pre-emit-peephole',
    outline: skippingBlocks,
    agreement: ({ name }) => (name === 'amdgpu' ? 1 : undefined),
  },
];

/** Tells apart the places where one pass is tried. */
export function nameOf({ pass, point = pass }: Pick<PassUnderTest, 'pass' | 'point'>): string {
  return point.startsWith(pass) ? point : `${pass} at ${point}`;
}

/** The flag with which llc goes on from the pass's result. */
export function restartFlag({ pass, point = pass, isAdded }: PassUnderTest): string {
  return `-start-${isAdded ? 'before' : 'after'}=${point}`;
}

/** Those of them that are tried on the platform. */
export function chosenPasses(names: readonly string[] | undefined, platform: Platform): PassUnderTest[] {
  return choose('pass', PASSES, names, ({ pass }) => pass).filter(
    (test) => test.agreement(platform) !== undefined,
  );
}
