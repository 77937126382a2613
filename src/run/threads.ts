import { statSync } from 'node:fs';
import type { PluginAddress } from '../config/origin';
import type { Plugin } from '../pipeline/plugin';
import type { Job } from '../session/jobs';
import type { Session } from '../session/session';
import type { Setup } from './messages';
import { isIr } from './plan';

/** A new thread starts with no compiled code, and would not catch up on less work than this. */
const BYTES_PER_THREAD = 4 << 20;

/** How many threads should help the main one. */
export function countWorkers(session: Session, jobs: readonly Job[]): number {
  const { config } = session;
  if (!canSpread(session) || jobs.some((job) => isIr(job.input))) return 0;
  const repaying = Math.ceil(jobs.reduce((bytes, job) => bytes + sizeOf(job.input), 0) / BYTES_PER_THREAD);
  return repaying <= 1 ? 0 : Math.min(repaying, config.jobs ?? defaultThreads()) - 1;
}

/** Whether another thread can load the same plugins, and would get the same results from them. */
export function canSpread({ config, thirdParty }: Session): boolean {
  return (
    thirdParty.every((plugin) => plugin.isStateless) &&
    config.plugins?.every((plugin) => typeof plugin === 'string' || config.origin?.addresses.has(plugin)) !==
      false
  );
}

export function setupOf(session: Session): Setup {
  const { plugins = [], origin, ...config } = session.config;
  return {
    config,
    plugins: plugins.map((plugin) => origin?.addresses.get(plugin as Plugin) as PluginAddress),
  };
}

/** Each thread keeps another core busy with V8's compiler and collector. */
function defaultThreads(): number {
  const { availableParallelism } = require('node:os') as typeof import('node:os');
  return Math.min(8, Math.ceil(availableParallelism() / 2));
}

/** 0 for a file that cannot be read: that is reported when its turn comes. */
export function sizeOf(file: string): number {
  try {
    return statSync(file).size;
  } catch {
    return 0;
  }
}
