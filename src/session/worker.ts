// A worker's side of threads.ts.

import type { MessagePort } from 'node:worker_threads';
import type { Origin, PluginAddress } from '../config/origin';
import type { Plugin } from '../pipeline/plugin';
import { type Host, openSession, type Session } from './session';
import type { Setup } from './threads';

export async function openSetup(host: Host, setup: Setup): Promise<Session> {
  const origin = host.createOrigin();
  const plugins = [];
  for (const address of setup.plugins) plugins.push(await loadPlugin(origin, address));
  return openSession(host, { ...setup.config, plugins });
}

/** Tasks overlap wherever they wait. If `perform` rejects, the thread dies. */
export function serveTasks<Task>(port: MessagePort, perform: (task: Task) => Promise<unknown>): void {
  port.on('message', async ({ id, task }) => port.postMessage({ id, result: await perform(task) }));
  port.postMessage('ready');
}

async function loadPlugin(origin: Origin, { file, kind, index }: PluginAddress): Promise<Plugin> {
  if (kind === 'module') return (await origin.loadPlugins(file))[index];
  return ((await origin.scripts.importDefault(file)) as { plugins: Plugin[] }).plugins[index];
}
