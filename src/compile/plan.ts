// Where in LLVM's pipeline each of the session's passes runs.

import { type LlvmPipeline, withoutInstance } from '../llvm/pipeline';
import { STAGE_DESCRIPTIONS, STAGES, type Stage } from '../machine/stage';
import { isSkippable, type Pass } from '../pipeline/pass';
import type { Step } from '../pipeline/schedule';
import type { Session } from '../session/session';
import { UsageError } from '../support/errors';
import { suggest } from '../support/suggest';

/** A position at which functions are handed over, and the passes that run there. */
export interface Stop {
  readonly at: number;
  readonly steps: Step[];
  /** The position of the pass of LLVM's that each takes the place of. They are neighbours, from `at` on. */
  readonly replaced: Map<Pass, number>;
}

/** One run of a pass. It takes the place of LLVM's pass at `at`, or runs just before it. */
interface Placed {
  readonly step: Step;
  at: number | undefined;
  readonly isReplacing: boolean;
}

export class Planner {
  constructor(
    private readonly pipeline: LlvmPipeline,
    private readonly session: Session,
  ) {}

  /** Neighbours share a stop, since each one costs a copy of the function. */
  plan(steps: readonly Step[]): Stop[] {
    // A built-in pass may name one of LLVM's that this build of it lacks.
    for (const { pass } of steps) if (!this.isBuiltIn(pass)) this.checkPlaces(pass);
    const staged = steps.flatMap((step, index) => {
      const neighbours = steps.slice(index).concat(steps.slice(0, index).reverse());
      return this.stagesOf(step, neighbours).map((stage) => ({ ...step, stage }));
    });
    return STAGES.flatMap((stage) => {
      const stops: Stop[] = [];
      for (const { step, at = 0, isReplacing } of this.place(
        stage,
        staged.filter((step) => step.stage === stage),
      )) {
        const last = stops.at(-1);
        // If a required pass skips a function, LLVM's own runs, and must do so before the next of ours.
        const isNext =
          last && last.at + last.replaced.size === at && [...last.replaced.keys()].every(isSkippable);
        const stop: Stop = isNext ? last : { at, steps: [], replaced: new Map() };
        if (stop !== last) stops.push(stop);
        // Every function needs a pass that takes the place of one of LLVM's.
        stop.steps.push(isReplacing && step.isOptional ? { ...step, isOptional: false } : step);
        if (isReplacing) stop.replaced.set(step.pass, at);
      }
      return stops;
    });
  }

  /** Every position that a plan of some of these passes can name. LLVM must know them before it shows a function. */
  positionsFor(passes: readonly Pass[]): { stops: number[]; skips: number[] } {
    const { pipeline } = this;
    const stops = [];
    const skips = [];
    for (const pass of passes) {
      for (const stage of STAGES.filter((each) => each in pass.stages)) {
        const own = this.findReplaced(pass, stage);
        if (own !== undefined) skips.push(own);
        stops.push(
          pipeline.usualPosition(stage),
          this.locate(pass, stage) ?? [],
          own === undefined ? [] : [own, own + 1],
        );
      }
    }
    return { stops: stops.flat(), skips };
  }

  private isBuiltIn(pass: Pass): boolean {
    const { pipeline, thirdParty } = this.session;
    return !thirdParty.some((plugin) => plugin === pipeline.ownerOf(pass));
  }

  /** Whether a plugin has placed it beside another pass. */
  private isAttached(pass: Pass): boolean {
    const placement = this.session.pipeline.placements.get(pass);
    return placement !== undefined && !('stage' in placement);
  }

  /** Throws if the pass names a place that LLVM does not know, or at which functions are at another stage. */
  private checkPlaces(pass: Pass): void {
    const { pipeline } = this;
    const stages = STAGES.filter((stage) => stage in pass.stages);
    const refuse = (problem: string, name: string, among: readonly Stage[], shift = 0) => {
      const fitting = pipeline.passes.filter((_, at) =>
        among.some((stage) => pipeline.isIn(stage, at + shift)),
      );
      throw new UsageError(
        `pass '${pass.name}' cannot run ${problem}${pipeline.isPass(name) ? '' : suggest(name, fitting)}\n` +
          `These passes fit, for '${pipeline.machine.triple}' at this level: ${fitting.join(', ') || 'none'}`,
      );
    };
    const isListed = (name: string) => pipeline.find([name]).length > 0;
    if (`${stages}` === 'generic' && !isListed('irtranslator'))
      throw new UsageError(
        `pass '${pass.name}' needs GlobalISel: give llc -global-isel, or clang -fglobal-isel`,
      );
    for (const stage of stages) {
      const { point, shift } = pointOf(pass, stage);
      const name = withoutInstance(point);
      const place = `${shift ? 'after' : 'before'} '${point}'`;
      if (isListed(name) && this.locate(pass, stage) === undefined)
        refuse(`${place}: functions are not ${STAGE_DESCRIPTIONS[stage]} there`, name, [stage], shift);
      if (!isListed(name) && !pipeline.isPass(name))
        refuse(`${place}: LLVM has no such pass`, name, [stage], shift);
    }
    for (const name of pass.replaces ?? []) {
      const fits = stages.some(
        (stage) => this.findReplaced({ ...pass, replaces: [name] }, stage) !== undefined,
      );
      if (isListed(name) ? !fits : !pipeline.isPass(name))
        refuse(
          `in place of '${name}': ${isListed(name) ? 'that works on something else' : 'LLVM has no such pass'}`,
          name,
          stages,
        );
    }
  }

  private findReplaced(pass: Pass, stage: Stage): number | undefined {
    const { pipeline } = this;
    const namesakes = pipeline.find(pass.replaces ?? [pass.name]);
    return namesakes.find((at) => pipeline.isIn(stage, at) && pipeline.machine.kinds[at] === 'machine');
  }

  /** Targets differ in how often they run a pass, so any run within the stage will do if the named one is not. */
  private locate(pass: Pass, stage: Stage): number | undefined {
    const { pipeline } = this;
    const { point, shift } = pointOf(pass, stage);
    const candidates = [pipeline.passes.indexOf(point), ...pipeline.find([withoutInstance(point)])];
    const found = candidates.find((at) => at >= 0 && pipeline.isIn(stage, at + shift));
    return found === undefined ? undefined : found + shift;
  }

  /** A named pass runs at each stage where LLVM runs its own, or else at the first that it can. */
  private stagesOf({ pass, stage, isNamed }: Step, neighbours: readonly Step[]): Stage[] {
    if (stage) return stage === 'ir' ? [] : [stage];
    const possible = STAGES.filter((candidate) => candidate in pass.stages);
    if (!isNamed && this.isAttached(pass)) {
      const ofNamed = neighbours.flatMap((other) => (other.isNamed ? this.stagesOf(other, []) : []));
      return possible.filter((candidate) => ofNamed.includes(candidate));
    }
    const replacing = possible.filter((candidate) => this.findReplaced(pass, candidate) !== undefined);
    return replacing.length > 0 ? replacing : possible.slice(0, 1);
  }

  private place(stage: Stage, steps: readonly Step[]): Placed[] {
    const placed: Placed[] = [];
    const usual = this.pipeline.usualPosition(stage);
    for (const step of this.pipeline.isIn(stage, usual) ? steps : []) {
      const { pass, isNamed } = step;
      if (!(stage in pass.stages)) continue;
      const isRepeat = placed.some((earlier) => earlier.step.pass === pass);
      const own = this.findReplaced(pass, stage);
      if (own !== undefined && !placed.some((earlier) => earlier.isReplacing && earlier.at === own))
        placed.push({ step, at: own, isReplacing: true });
      else if (isRepeat || (!isNamed && this.isAttached(pass)))
        placed.push({ step, at: undefined, isReplacing: false });
      // A preset does not bring back one of LLVM's own passes where LLVM leaves it out, as it does at -O0.
      else if (isNamed || withoutInstance(pointOf(pass, stage).point) !== pass.name)
        placed.push({ step, at: this.locate(pass, stage), isReplacing: false });
    }
    settleAdded(placed, usual, (pass) => this.isBuiltIn(pass));
    return placed.sort(
      (first, second) => (first.at ?? 0) - (second.at ?? 0) || +first.isReplacing - +second.isReplacing,
    );
  }
}

function pointOf({ stages }: Pass, stage: Stage): { point: string; shift: number } {
  const place = stages[stage] ?? '';
  return typeof place === 'string' ? { point: place, shift: 0 } : { point: place.after, shift: 1 };
}

/**
 * An added pass with no place of its own runs next to its neighbour in the list. The place of a built-in one is
 * only a default, which gives way so that the list keeps its order.
 */
function settleAdded(placed: readonly Placed[], usual: number, isBuiltIn: (pass: Pass) => boolean): void {
  let earliest: number | undefined;
  for (const [index, entry] of placed.entries()) {
    if (entry.at === undefined || (!entry.isReplacing && isBuiltIn(entry.step.pass))) {
      const later = placed.slice(index + 1);
      const latest = later.find((other) => other.isReplacing)?.at ?? Number.POSITIVE_INFINITY;
      const wanted = entry.at ?? earliest ?? later.find((other) => other.at !== undefined)?.at ?? usual;
      entry.at = Math.max(Math.min(wanted, latest), earliest ?? 0);
    }
    earliest = entry.at + Number(entry.isReplacing);
  }
}
