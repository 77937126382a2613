import { STAGES, type Stage } from '../machine/stage';
import type { Target } from '../machine/target/target';
import { type OptionValues, withDefaults } from './options';
import type { Pass } from './pass';
import type { Pipeline } from './pipeline';
import type { Preset } from './plugin';

/** One run of a pass. */
export interface Step {
  readonly pass: Pass;
  /** A preset's step runs only at its stage. Absent for a pass named outright, which must fit. */
  readonly stage?: Stage | 'ir';
  /** Whether the user named the pass, so that a file at the wrong stage is a mistake. */
  readonly isNamed: boolean;
  /** Whether a preset wants the step on this target. Absent if no preset scheduled it. */
  readonly isWantedOn?: (target: Target) => boolean;
  /** How many earlier steps have the same pass and stage. */
  readonly repeats?: number;
  /** Whether its plugin wants it on every function, so that one at another stage is reported as skipped. */
  readonly isAlwaysDue?: boolean;
  /** Whether a tuning has added it, to run on the functions that it chooses. */
  readonly isOptional?: boolean;
}

export function scheduleNamed(pipeline: Pipeline, names: readonly string[]): Step[] {
  return addPlaced(
    pipeline,
    names.map((name) => ({ pass: pipeline.passes.get(name), isNamed: true })),
  );
}

/** At each stage, a later preset adds the passes that the earlier ones do not run. */
export function schedulePresets(pipeline: Pipeline, presets: readonly Preset[]): Step[] {
  const steps = (['ir', ...STAGES] as const).flatMap((stage) => {
    const names: string[] = [];
    for (const preset of presets)
      names.push(...(preset.passes[stage] ?? []).filter((name) => !names.includes(name)));
    return names.map((name) => {
      const listing = presets.filter((preset) => preset.passes[stage]?.includes(name));
      const isWantedOn = (target: Target) => listing.some(({ onlyOn }) => onlyOn?.[name]?.(target) ?? true);
      return { pass: pipeline.passes.get(name), stage, isNamed: false, isWantedOn };
    });
  });
  return addPlaced(pipeline, steps);
}

/** The steps with these optional ones, such as `gvn-sink@ssa`, in place of any others. A list of named passes gets none. */
export function withOptionalSteps(
  pipeline: Pipeline,
  steps: readonly Step[],
  labels: readonly string[],
): readonly Step[] {
  const regular = steps.filter(({ isOptional }) => !isOptional);
  if (labels.length === 0 || regular.length === 0 || regular.some(({ isNamed }) => isNamed)) return regular;
  return (['ir', ...STAGES] as const).flatMap((stage) => {
    const own = regular.filter((step) => step.stage === stage);
    const optional = labels
      .filter((label) => label.endsWith(`@${stage}`))
      .map((label) => pipeline.passes.get(label.slice(0, label.lastIndexOf('@'))))
      .filter((pass) => !own.some((step) => step.pass === pass));
    return [...optional.map((pass) => ({ pass, stage, isNamed: false, isOptional: true })), ...own];
  });
}

/** The steps that work on IR. A pass that can work on MIR too does so if it is named after one that must. */
export function stepsOnIr(steps: readonly Step[], options: Readonly<Record<string, OptionValues>>): Step[] {
  let hasReachedMir = false;
  return steps.filter(({ pass, stage }) => {
    if (pass.ir && (stage === 'ir' || Object.keys(pass.stages).length === 0)) return true;
    hasReachedMir ||=
      !pass.ir || stage !== undefined || pass.ir.isWanted?.(withDefaults(pass, options[pass.name])) === false;
    return !hasReachedMir;
  });
}

/** Adds each pass that a plugin placed beside another, unless it is already scheduled. */
function addPlaced(pipeline: Pipeline, scheduled: Step[]): Step[] {
  let steps = scheduled;
  for (const [pass, placement] of pipeline.placements) {
    if ('stage' in placement) {
      if (!steps.some((step) => step.pass === pass)) steps = withFirstAt(placement.stage, pass, steps);
      continue;
    }
    const anchor = pipeline.passes.get('before' in placement ? placement.before : placement.after);
    if (steps.some((step) => step.pass === pass)) continue;
    steps = steps.flatMap((step) => {
      if (step.pass !== anchor) return [step];
      const added = { pass, stage: step.stage, isNamed: false };
      return 'before' in placement ? [added, step] : [step, added];
    });
  }
  return addFollowers(pipeline, steps).map((step, index) => {
    const twins = steps
      .slice(0, index)
      .filter(({ pass, stage }) => pass === step.pass && stage === step.stage);
    return twins.length > 0 ? { ...step, repeats: twins.length } : step;
  });
}

/** It follows the passes that were added in the same way, so that plugins run in the order of their list. */
function withFirstAt(stage: Stage, pass: Pass, steps: readonly Step[]): Step[] {
  const isEarlier = (step: Step) =>
    step.stage === 'ir' ||
    Object.keys(step.pass.stages).length === 0 ||
    (step.stage !== undefined &&
      STAGES.indexOf(step.stage) < STAGES.indexOf(stage) + (step.isAlwaysDue ? 1 : 0));
  const at = steps.findIndex((step) => !isEarlier(step));
  return steps.toSpliced(at < 0 ? steps.length : at, 0, { pass, stage, isNamed: false, isAlwaysDue: true });
}

/** Ends the schedule with each pass that others must be followed by, unless it follows all of them already. */
function addFollowers(pipeline: Pipeline, scheduled: readonly Step[]): Step[] {
  const steps = [...scheduled];
  for (const name of new Set(scheduled.flatMap(({ pass }) => pass.followedBy ?? []))) {
    const pass = pipeline.passes.get(name);
    const since = steps.slice(steps.findLastIndex((step) => step.pass === pass) + 1);
    const leaders = since.filter((step) => step.pass.followedBy?.includes(name));
    const isWantedOn = (target: Target) =>
      pass.supports?.(target) !== false && leaders.some((step) => step.isWantedOn?.(target) !== false);
    const stage = STAGES.findLast((candidate) => candidate in pass.stages);
    if (leaders.length > 0) steps.push({ pass, stage, isNamed: false, isWantedOn });
  }
  return steps;
}
