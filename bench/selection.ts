import { choose } from '../tools/conformance/command-line';
import { chosenPlatforms, type Platform } from '../tools/conformance/platforms';
import { ALL_INPUTS, type Input, inputsNamed } from './inputs';
import { labelOf, type Trial, trialsOn } from './trials';

/** What the command line asks to be measured. Each benchmark has its own choice for what is left open. */
export interface Selection extends Partial<Rows> {
  readonly commands?: string[];
  readonly cflags: string[];
  readonly runs: number;
  readonly trials: number;
  /** Whether what is left open is everything. */
  readonly full?: boolean;
}

export interface Rows {
  readonly platforms: string[];
  readonly programs: string[];
  /** By default, all. */
  readonly passes?: string[];
}

/** A platform for each built-in target. */
export const ALL_TARGETS = ['x86-64', 'aarch64', 'riscv64', 'thumb1', 'hexagon', 'amdgpu'];

/** The usual groups of rows; or, if any flag chooses among rows, one group, with the first's choices for the rest. */
function rowsOf({ platforms, programs, passes, full }: Selection, usual: readonly Rows[]): readonly Rows[] {
  if (!platforms && !programs && !passes && !full) return usual;
  const rest: Rows = full ? { platforms: ALL_TARGETS, programs: ALL_INPUTS } : usual[0];
  return [
    {
      platforms: platforms ?? rest.platforms,
      programs: programs ?? rest.programs,
      passes: passes ?? rest.passes,
    },
  ];
}

/** For a benchmark that takes single files, and chooses its own passes. */
export function filesOf(selection: Selection, programs: string[]): Input[] {
  return rowsOf(selection, [{ platforms: ['x86-64'], programs }])
    .flatMap((rows) =>
      chosenPlatforms(rows.platforms).flatMap((platform) =>
        inputsNamed(rows.programs, platform, selection.cflags),
      ),
    )
    .filter(({ builds }) => builds.length === 1);
}

export interface Case {
  readonly label: string;
  readonly trial: Trial;
  readonly platform: Platform;
  readonly input: Input;
}

/** Each chosen pass, on each platform and input. Only `--full` takes a pass at more than its first place. */
export async function casesOf(selection: Selection, ...usual: Rows[]): Promise<Case[]> {
  const cases = [];
  const offered = [];
  for (const { platforms, programs, passes } of rowsOf(selection, usual)) {
    for (const platform of chosenPlatforms(platforms)) {
      const trials = await trialsOn(platform);
      offered.push(...trials);
      const inputs = inputsNamed(programs, platform, selection.cflags);
      for (const trial of trials.filter(({ pass }) => passes?.includes(pass) ?? true)) {
        if (!selection.full && trial !== trials.find(({ pass }) => pass === trial.pass)) continue;
        for (const input of inputs) cases.push({ label: labelOf(trial, trials), trial, platform, input });
      }
    }
  }
  choose('pass', offered, selection.passes, ({ pass }) => pass);
  return cases;
}
