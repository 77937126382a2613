// Threads that each open the same session, and carry out tasks in it. worker.ts is their side.

import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { Config } from '../config/config';
import type { PluginAddress } from '../config/origin';
import type { Plugin } from '../pipeline/plugin';
import { MirpipeError } from '../support/errors';
import { packagePath } from '../support/package-root';
import type { Session } from './session';

/** All that a worker needs to open the same session. */
export interface Setup {
  readonly config: Omit<Config, 'plugins' | 'origin'>;
  readonly plugins: readonly PluginAddress[];
}

/** Whether another thread can load the same plugins, and would get the same results from them. */
export function canSpread({ config, thirdParty }: Session): boolean {
  return (
    thirdParty.every((plugin) => plugin.isStateless) &&
    config.plugins?.every((plugin) => typeof plugin === 'string' || config.origin?.addresses.has(plugin)) !==
      false
  );
}

function setupOf(session: Session): Setup {
  const { plugins = [], origin, ...config } = session.config;
  return {
    config,
    plugins: plugins.map((plugin) => origin?.addresses.get(plugin as Plugin) as PluginAddress),
  };
}

/** Each thread keeps another core busy with V8's compiler and collector. */
export function mostThreads(session: Session): number {
  return canSpread(session) ? (session.config.jobs ?? Math.min(8, Math.ceil(availableParallelism() / 2))) : 1;
}

/** src/api/worker.ts is its entry. Tasks and results are plain data. */
export class Thread<Task, Result> {
  /** True from when it has opened its session, for as long as it lives. */
  isReady = false;
  private readonly worker: Worker;
  private readonly pending = new Map<number, { resolve(result: Result): void; reject(error: Error): void }>();
  private nextId = 0;
  private loss: Error | undefined;

  /** A thread serves the compiles of `exec`, unless it is given a `tuneFolder` for a search's temporary files. */
  constructor(session: Session, tuneFolder?: string) {
    let reason = 'it exited';
    // A task may hand over descriptors, for the thread to close.
    this.worker = new Worker(packagePath('dist/worker.js'), {
      workerData: { ...setupOf(session), isForTune: tuneFolder !== undefined },
      env: { ...process.env, ...(tuneFolder && { TMPDIR: tuneFolder }) },
      trackUnmanagedFds: false,
    })
      .on('message', (message: 'ready' | { id: number; result: Result }) => {
        if (message === 'ready') this.isReady = true;
        else {
          this.pending.get(message.id)?.resolve(message.result);
          this.pending.delete(message.id);
        }
      })
      .on('error', (error) => {
        reason = error.message;
      })
      .on('exit', () => {
        this.isReady = false;
        this.loss = new MirpipeError(`a thread was lost: ${reason}`);
        for (const { reject } of this.pending.values()) reject(this.loss);
      });
  }

  /** Rejects only if the thread dies. */
  perform(task: Task): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.loss) return reject(this.loss);
      this.pending.set(this.nextId, { resolve, reject });
      this.worker.postMessage({ id: this.nextId++, task });
    });
  }

  async close(): Promise<void> {
    await this.worker.terminate();
  }
}
