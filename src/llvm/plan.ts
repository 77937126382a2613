import type { Stage } from '../machine/stage';
import type { Pass } from '../pipeline/pass';
import type { Step } from '../pipeline/schedule';
import type { Restart } from '../session/hazards/hazard';
import { MirpipeError } from '../support/errors';

/** A place where llc stops and mirpipe's passes run. Positions are indexes into llc's list of passes. */
export interface Stop {
  /** The first pass that llc has not run. */
  readonly at: number;
  /** Where llc goes on. The passes in between are replaced. */
  readonly resumeAt: number;
  readonly steps: readonly Step[];
}

/** For each stage, the pass before which an added pass runs when nothing else decides it. */
const USUAL_POINTS: Record<MachineStage, string> = {
  ssa: 'machine-sink',
  allocated: 'removeredundantdebugvalues',
  framed: 'postrapseudos',
};

type MachineStage = Extract<Stage, 'ssa' | 'allocated' | 'framed'>;
const MACHINE_STAGES = Object.keys(USUAL_POINTS) as MachineStage[];

/** llc's machine passes for one target and set of flags. */
export class LlcPipeline {
  /** The first and last position at which each stage can be stopped. */
  private readonly ranges: Record<MachineStage, [first: number, last: number]>;
  readonly frameLayout: number;

  constructor(readonly passes: readonly string[]) {
    const first = (...names: string[]) => passes.findIndex((name) => names.includes(name));
    const selected = first('finalize-isel');
    const allocated = passes.findLastIndex((name) =>
      /^(virtregrewriter|regallocfast|stack-slot-coloring)$/.test(name),
    );
    this.frameLayout = first('prologepilog');
    if (Math.min(selected, allocated, this.frameLayout) < 0)
      throw new MirpipeError("llc's pipeline for this target has no register allocation or frame layout");
    this.ranges = {
      ssa: [selected + 1, first('detect-dead-lanes', 'phi-node-elimination')],
      allocated: [allocated + 1, this.frameLayout],
      framed: [this.frameLayout + 1, first('remove-loads-into-fake-uses', 'livedebugvalues')],
    };
  }

  /** The first position of a stage that holds one of these passes. */
  find(stage: MachineStage, names: readonly string[]): number | undefined {
    const [first, last] = this.ranges[stage];
    for (let position = first; position <= last; position++)
      if (names.includes(this.passes[position])) return position;
    return undefined;
  }

  /** The position of a point such as `machine-cp,1`, if it lies in the stage. */
  locate(stage: MachineStage, point: string): number | undefined {
    const [first, last] = this.ranges[stage];
    const position = this.passes.findIndex((_, at) => at >= first && this.pointAt(at) === point);
    return position >= 0 && position <= last ? position : undefined;
  }

  /** How `-stop-before` and its kin name a position. */
  pointAt(position: number): string {
    const name = this.passes[position];
    const earlier = this.passes.slice(0, position).filter((other) => other === name).length;
    return earlier === 0 ? name : `${name},${earlier}`;
  }

  /** The last position at which llc can be stopped. Blocks have their final order there. */
  get end(): number {
    return this.ranges.framed[1];
  }

  usualPosition(stage: MachineStage): number {
    return this.find(stage, [USUAL_POINTS[stage]]) ?? this.ranges[stage][0];
  }

  /** Whether a pass takes the place of one of llc's at a stop. */
  replaces({ at, resumeAt }: Stop, pass: Pass): boolean {
    return this.passes.slice(at, resumeAt).some((name) => replacedBy(pass).includes(name));
  }

  resumeFlag({ at, resumeAt }: Stop): string {
    return resumeAt > at ? `-start-after=${this.pointAt(resumeAt - 1)}` : `-start-before=${this.pointAt(at)}`;
  }

  /** Whether llc runs a pass after it resumes from one stop and before it reaches another. */
  runsBetween(position: number, from: Stop, to: Stop | undefined): boolean {
    return from.resumeAt <= position && position < (to?.at ?? Number.POSITIVE_INFINITY);
  }

  restartAt(stop: Stop, stops: readonly Stop[]): Restart {
    const { frameLayout, passes } = this;
    const isReplaced = stops.some(({ at, resumeAt }) => at <= frameLayout && frameLayout < resumeAt);
    const isFramed = stop.at > frameLayout;
    return {
      isFramed,
      leavesFrameToLlc: !isFramed && !isReplaced,
      isOptimized: passes.includes('stack-coloring'),
    };
  }
}

/** One run of a pass. It takes the place of llc's pass at `at`, or runs just before it. */
interface Placed {
  readonly step: Step;
  at: number | undefined;
  readonly isReplacing: boolean;
}

/**
 * Puts each step where it belongs in llc's pipeline, and joins neighbours into as few stops as that
 * allows. `isAttached` is true of a pass that a plugin placed beside another.
 */
export function planStops(
  pipeline: LlcPipeline,
  steps: readonly Step[],
  isAttached: (pass: Pass) => boolean,
): Stop[] {
  const staged = steps.flatMap((step, index) =>
    stagesOf(pipeline, step, steps.slice(index).concat(steps.slice(0, index).reverse()), isAttached).map(
      (stage) => ({ ...step, stage }),
    ),
  );
  const stops: { at: number; resumeAt: number; steps: Step[] }[] = [];
  for (const stage of MACHINE_STAGES) {
    const ofStage = staged.filter((step) => step.stage === stage);
    for (const { step, at = 0, isReplacing } of place(pipeline, stage, ofStage, isAttached)) {
      if (stops.at(-1)?.resumeAt !== at) stops.push({ at, resumeAt: at, steps: [] });
      const stop = stops[stops.length - 1];
      // Every function needs a pass that takes the place of one of llc's.
      stop.steps.push(isReplacing && step.isOptional ? { ...step, isOptional: false } : step);
      if (isReplacing) stop.resumeAt = at + 1;
    }
  }
  return stops;
}

function replacedBy(pass: Pass): readonly string[] {
  return pass.replaces ?? [pass.name];
}

/** A named pass runs at each stage where llc runs its own, or else at the first that it can. */
function stagesOf(
  pipeline: LlcPipeline,
  { pass, stage, isNamed }: Step,
  neighbours: readonly Step[],
  isAttached: (pass: Pass) => boolean,
): Stage[] {
  if (stage) return stage === 'ir' ? [] : [stage];
  const possible = MACHINE_STAGES.filter((candidate) => candidate in pass.stages);
  if (!isNamed && isAttached(pass)) {
    const ofNamed = neighbours.flatMap((other) =>
      other.isNamed ? stagesOf(pipeline, other, [], isAttached) : [],
    );
    return possible.filter((candidate) => ofNamed.includes(candidate));
  }
  const replacing = possible.filter((candidate) => pipeline.find(candidate, replacedBy(pass)) !== undefined);
  return replacing.length > 0 ? replacing : possible.slice(0, 1);
}

function place(
  pipeline: LlcPipeline,
  stage: MachineStage,
  steps: readonly Step[],
  isAttached: (pass: Pass) => boolean,
): Placed[] {
  const placed: Placed[] = [];
  for (const step of steps) {
    const { pass, isNamed } = step;
    const point = pass.stages[stage];
    if (point === undefined) continue;
    const isRepeat = placed.some((earlier) => earlier.step.pass === pass);
    const own = pipeline.find(stage, replacedBy(pass));
    if (own !== undefined && !placed.some((earlier) => earlier.isReplacing && earlier.at === own))
      placed.push({ step, at: own, isReplacing: true });
    else if (isRepeat || (!isNamed && isAttached(pass)))
      placed.push({ step, at: undefined, isReplacing: false });
    // A preset does not bring back one of llc's own passes where llc leaves it out, as it does at -O0.
    else if (isNamed || point.split(',')[0] !== pass.name)
      placed.push({ step, at: pipeline.locate(stage, point), isReplacing: false });
  }
  settleAdded(placed, pipeline.usualPosition(stage));
  return placed.sort(
    (first, second) => (first.at ?? 0) - (second.at ?? 0) || +first.isReplacing - +second.isReplacing,
  );
}

/** Keeps added passes in the order given: one with no point of its own runs next to its neighbour. */
function settleAdded(placed: readonly Placed[], usual: number): void {
  let earliest: number | undefined;
  for (const [index, entry] of placed.entries()) {
    if (!entry.isReplacing) {
      const later = placed.slice(index + 1);
      const latest = later.find((other) => other.isReplacing)?.at ?? Number.POSITIVE_INFINITY;
      const wanted = entry.at ?? earliest ?? later.find((other) => other.at !== undefined)?.at ?? usual;
      entry.at = Math.max(Math.min(wanted, latest), earliest ?? 0);
    }
    earliest = (entry.at ?? 0) + Number(entry.isReplacing);
  }
}
