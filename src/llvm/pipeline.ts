import type { Stage } from '../machine/stage';
import { groupBy } from '../support/collections';

/** What bridge/pipeline.h says as LLVM builds its list of passes. */
export interface MachineDescription {
  readonly version: string;
  /** The same for two pipelines only if they come from one build of LLVM. */
  readonly identity: string;
  readonly triple: string;
  /** For the functions that name none of their own. */
  readonly cpu: string;
  readonly features: string;
  /** What the compiler's flags chose, with LLVM's numbers for its enumerations. */
  readonly options: Readonly<Record<string, number | string | boolean>>;
  /** As llc's flags name them: the second `machine-cp` is `machine-cp,1`. */
  readonly passes: readonly string[];
  readonly kinds: readonly ('ir' | 'machine' | 'module')[];
}

/** For each stage, the pass before which an added pass runs when nothing else decides it. */
const USUAL_POINTS: Record<Stage, readonly string[]> = {
  generic: ['legalizer'],
  ssa: ['machine-sink', 'localstackalloc'],
  unallocated: ['machine-scheduler', 'greedy', 'regallocfast'],
  allocated: ['removeredundantdebugvalues'],
  framed: ['postrapseudos'],
};

const ALLOCATORS = ['greedy', 'regallocbasic', 'regallocfast', 'PBQP Register Allocator'];

/** LLVM's passes for one target and set of flags. A position is the place just before the pass of that index. */
export class LlvmPipeline {
  readonly passes: readonly string[];
  /** By name, without the numbers that tell namesakes apart. */
  private readonly positions: ReadonlyMap<string, number[]>;
  /** The first and last position of each stage. Some targets end before they reach them all. */
  private readonly ranges: Record<Stage, readonly [first: number, last: number]>;
  private readonly firstAllocator: number;

  constructor(
    readonly machine: MachineDescription,
    /** Whether LLVM has a pass of this name, though it may not be in the list. */
    readonly isPass: (name: string) => boolean,
  ) {
    const { passes, kinds } = machine;
    const names = passes.map(withoutInstance);
    const orEnd = (index: number) => (index < 0 ? passes.length : index);
    const beforeFinalizing = names.slice(0, orEnd(names.indexOf('finalize-isel')));
    const selector = beforeFinalizing.findLastIndex((name) =>
      /(?:-isel|^instruction-select|Instruction Selection)$/.test(name),
    );
    const outOfSsa = orEnd(names.indexOf('phi-node-elimination'));
    const allocated = orEnd(
      names.findLastIndex((name) => name === 'virtregrewriter' || name === 'regallocfast'),
    );
    const framed = Math.max(allocated, orEnd(names.indexOf('prologepilog')));
    this.passes = passes;
    this.positions = groupBy(names.keys(), (position) => names[position]);
    this.firstAllocator = orEnd(names.findIndex((name) => ALLOCATORS.includes(name)));
    this.ranges = {
      // Without GlobalISel it is empty.
      generic: [names.indexOf('irtranslator') + 1, names.indexOf('instruction-select')],
      ssa: [Math.max(selector, orEnd(kinds.indexOf('machine'))) + 1, outOfSsa],
      unallocated: [outOfSsa + 1, allocated],
      allocated: [allocated + 1, framed],
      framed: [framed + 1, passes.length],
    };
  }

  stageAt(position: number): Stage | undefined {
    return (Object.keys(this.ranges) as Stage[]).find((stage) => this.isIn(stage, position));
  }

  isIn(stage: Stage, position: number): boolean {
    return this.ranges[stage][0] <= position && position <= this.ranges[stage][1];
  }

  /** Whether the allocator holds assignments there that are not yet in the code, and that an edit would outdate. */
  isAllocating(position: number): boolean {
    return position > this.firstAllocator && this.isIn('unallocated', position);
  }

  /** The positions of the passes with any of these names. */
  find(names: readonly string[]): number[] {
    return names.flatMap((name) => this.positions.get(name) ?? []).sort((first, second) => first - second);
  }

  usualPosition(stage: Stage): number {
    const usual = USUAL_POINTS[stage].flatMap((name) => this.find([name]));
    return usual.find((position) => this.isIn(stage, position)) ?? this.ranges[stage][0];
  }

  /** Where blocks have their final order, and before the outliner has taken code out of them. */
  get finalLayout(): number {
    return this.find(['remove-loads-into-fake-uses', 'livedebugvalues'])[0] ?? this.passes.length;
  }
}

export function withoutInstance(point: string): string {
  return point.replace(/,\d+$/, '');
}
