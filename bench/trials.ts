// What is timed: a pass at one place in llc's pipeline, and the llc pass that it is timed beside.

import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import type { Pass, Plugin } from 'mirpipe';
import { Build } from '../tools/conformance/build';
import { compile } from '../tools/conformance/compile';
import { api } from '../tools/conformance/mirpipe';
import { nameOf, PASSES, type PassUnderTest } from '../tools/conformance/passes';
import type { Platform } from '../tools/conformance/platforms';
import { tinyProgram } from './generated';
import { gather, type Input, isFolder } from './inputs';
import { type Contender, mirpipe } from './measure';

export type Trial = Omit<PassUnderTest, 'agreement'>;

/** For a pass that llc has no twin of, the most similar of llc's. By default it is the one at the same place. */
const NEAREST: Record<string, string> = {
  'compact-layout': 'block-placement',
  'jump-removal': 'block-placement',
  'share-code': 'branch-folder',
  'fast-path': 'machine-latecleanup',
};

/** Every built-in pass that serves the platform, at each of the places where the conformance run tries it. */
export async function trialsOn(platform: Platform): Promise<Trial[]> {
  return (await supportedPasses(platform)).flatMap(({ name, stages }): Trial[] => {
    const tested = PASSES.filter(({ pass }) => pass === name);
    const places = tested.filter((test) => test.agreement(platform) !== undefined);
    const [point] = Object.values(stages).map((place) => (typeof place === 'string' ? place : place.after));
    return (tested.length > 0 ? places : [{ pass: name, point }]).map((trial: Trial) => ({
      ...trial,
      rival: NEAREST[name] ?? trial.rival ?? (tested.length > 0 ? name : point.replace(/,\d+$/, '')),
    }));
  });
}

async function supportedPasses(platform: Platform): Promise<Pass[]> {
  let supported: Pass[] = [];
  const probe: Plugin = {
    name: 'probe',
    apply: ({ hooks, passes }) =>
      hooks.beforeFunction.tap('probe', ({ fn }) => {
        if (!fn.isIr) supported = passes.all.filter((pass) => pass.supports?.(fn.target) ?? true);
      }),
  };
  const file = await new Build(tinyProgram(0), platform).mirBefore('machine-sink');
  await api.transform(readFileSync(file, 'utf8'), { passes: ['machine-sink'], plugins: [probe] });
  return supported;
}

/** Says where the pass runs only if it is among `others` at another place too. */
export function labelOf(trial: Trial, others: readonly Trial[]): string {
  const isFirst = others.find(({ pass }) => pass === trial.pass) === trial;
  return `\`${isFirst ? trial.pass : nameOf(trial)}\``;
}

export function mirOf(input: Input, trial: Trial): Promise<string> {
  return gather(input, (build) => {
    // llc cannot read what it prints for variables that share a stack slot.
    const forDebugInfo = build.flags.includes('-g') ? ['-no-stack-coloring'] : [];
    const flags = new Set([...(trial.llcFlags?.(build.platform) ?? []), ...forDebugInfo]);
    return build.mirBefore(trial.point ?? trial.pass, [...flags]);
  });
}

/** The words after `mirpipe run` or `mirpipe watch`. */
export function wordsFor({ pass, variant }: Trial, file: string, output: string): string[] {
  const settings = variant?.set.flatMap((setting) => ['--set', setting]) ?? [];
  return [file, '--passes', pass, ...settings, isFolder(file) ? '--out-dir' : '-o', output];
}

export function commandLine(trial: Trial, file: string): Contender {
  return (output) => mirpipe('run', ...wordsFor(trial, file, output));
}

/** For a folder, llc starts once a file, on all cores. */
export function llc({ pass, rival = pass, variant }: Trial, platform: Platform, file: string): Contender {
  const command = [
    'llc-22',
    ...(platform.llcFlags ?? []),
    ...(variant?.llcFlags ?? []),
    `-run-pass=${rival}`,
  ];
  if (!isFolder(file)) return (output) => [...command, file, '-o', output];
  const script =
    'from=$1 to=$2 jobs=$3; shift 3; mkdir "$to" && ls "$from" | xargs -P "$jobs" -I {} "$@" "$from/{}" -o "$to/{}"';
  return (output) => ['sh', '-c', script, 'sh', file, output, String(availableParallelism()), ...command];
}

/** Compiles with a preset, less some parts as refuse.cjs names them. */
export function compileWithout(build: Build, object: string, preset: string, parts: string[]): Promise<void> {
  const plugin =
    parts.length > 0
      ? ['--plugin', `${__dirname}/refuse.cjs`, '--set', `refuse.parts=${parts.join('+')}`]
      : [];
  return compile(build, object, ['--preset', preset, ...plugin]);
}
