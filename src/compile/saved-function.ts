// Keeps a function that a pass has failed on, since it exists only inside the compiler.

import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { LiveFunction } from '../llvm/live-origin';
import { faultOf } from '../pipeline/fault';
import { PluginError } from '../pipeline/plugin-error';
import type { Step } from '../pipeline/schedule';
import type { Session } from '../session/session';
import { LocatedError, reasonOf } from '../support/errors';
import { quoteForShell } from '../support/shell';

/** If `run` fails, its error gains the command that shrinks the function. `steps` are those that it runs. */
export function savingFailure<Result>(
  session: Session,
  fn: LiveFunction,
  steps: readonly Step[],
  run: () => Result,
): Result {
  try {
    return run();
  } catch (error) {
    const { tuner } = session.driver.settings;
    // A search fails many times, and under settings that no command could repeat.
    const isSearch = tuner !== undefined && !tuner.forInput;
    if (!isSearch && (error instanceof LocatedError || error instanceof PluginError))
      explain(session, fn, steps, error);
    throw error;
  }
}

function explain(
  session: Session,
  fn: LiveFunction,
  steps: readonly Step[],
  error: LocatedError | PluginError,
): void {
  const names = steps.map(({ pass }) => pass.name);
  const passes = names.slice(0, names.lastIndexOf(faultOf(error)?.pass ?? '') + 1 || undefined);
  let advice: string;
  try {
    const file = saveMir(fn.name, printWholeMir(fn), session.config.keepTemps);
    advice = `The function is saved. To shrink it:\n  ${reduceCommandFor(session, file, passes)}`;
  } catch (failure) {
    advice = `The function could not be saved: ${reasonOf(failure)}`;
  }
  error.details = [error.details ?? [], advice].flat().join('\n');
}

/** A file that llc reads, with the function as it came to the stop. */
export function printWholeMir({ origin }: LiveFunction): string {
  return origin.printMir('module') + origin.printMir('function');
}

/** Writes it in a new private folder, which outlasts the process, and returns its path. */
export function saveMir(functionName: string, text: string, parent = tmpdir()): string {
  const name = functionName.replace(/[^\w.]+/g, '-').slice(0, 80) || 'function';
  const file = path.join(mkdtempSync(path.resolve(parent, 'mirpipe-saved-')), `${name}.mir`);
  writeFileSync(file, text);
  return file;
}

/** It spells out the whole configuration, so that it does the same in any folder. */
export function reduceCommandFor(
  { config, pipeline }: Session,
  file: string,
  passes: readonly string[],
): string {
  const addresses = [...(config.origin?.addresses.values() ?? [])];
  const configFile = addresses.find(({ kind }) => kind === 'config')?.file;
  const modules = new Set(addresses.filter(({ kind }) => kind === 'module').map((address) => address.file));
  const settings = Object.entries(config.options ?? {})
    .filter(([owner]) => !pipeline.reporters.all.some(({ name }) => name === owner))
    .flatMap(([owner, values = {}]) =>
      Object.entries(values).map(([key, value]) => `${owner}.${key}=${JSON.stringify(value)}`),
    );
  const words = [
    ...['mirpipe', 'reduce', file, '--passes', passes.join(',')],
    ...(configFile ? ['--config', configFile] : ['--no-config']),
    ...[...modules].flatMap((module) => ['--plugin', module]),
    ...(config.presets ?? []).flatMap((preset) => ['--preset', preset]),
    ...settings.flatMap((setting) => ['--set', setting]),
    ...(config.verify ? ['--verify'] : []),
    ...(config.check === undefined ? [] : [config.check ? '--check' : '--no-check']),
    ...['-o', 'reduced.mir'],
  ];
  return words.map(quoteForShell).join(' ');
}
