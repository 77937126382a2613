// A worker thread of the pool. If anything but a function fails here, the main thread does the work.

import type { MessagePort } from 'node:worker_threads';
import type { Origin, PluginAddress } from '../config/origin';
import { MirFile } from '../mir/file';
import type { Plugin } from '../pipeline/plugin';
import { type Host, openSession, type Session } from '../session/session';
import { prepareTransform } from '../session/transform';
import { Source } from '../support/source';
import { asBuffer, type Delivery, type Offer, type Setup, takeNext } from './messages';

export async function serve(host: Host, port: MessagePort, setup: Setup): Promise<void> {
  const origin = host.createOrigin();
  const session = await openSetup(host, setup, origin);
  let queue = Promise.resolve();
  port.on('message', (offer: Offer) => {
    queue = queue.then(async () => {
      const work = await workOn(session, offer).catch(() => undefined);
      if (work) port.postMessage({ ...work, id: offer.id, scripts: origin.scripts.files } satisfies Delivery);
    });
  });
}

export async function openSetup(host: Host, setup: Setup, origin = host.createOrigin()): Promise<Session> {
  const plugins = [];
  for (const address of setup.plugins) plugins.push(await loadPlugin(origin, address));
  return openSession(host, { ...setup.config, plugins });
}

async function loadPlugin(origin: Origin, { file, kind, index }: PluginAddress): Promise<Plugin> {
  if (kind === 'module') return (await origin.loadPlugins(file))[index];
  return ((await origin.scripts.importDefault(file)) as { plugins: Plugin[] }).plugins[index];
}

/** It throws only before it has taken a function. */
async function workOn(session: Session, offer: Offer): Promise<Pick<Delivery, 'taken' | 'results'>> {
  const file = new MirFile(new Source(offer.path, asBuffer(offer.bytes)));
  const transform = await prepareTransform(session, file);
  const results: Delivery['results'] = [];
  let taken = 0;
  for (let index = takeNext(offer); index < file.functions.length; index = takeNext(offer)) {
    taken++;
    try {
      const { start, end } = file.functions[index];
      const { chunks, report } = transform(file.functions[index]);
      const bytes = Buffer.concat(chunks);
      // A small Buffer is a view of a larger pool, all of which a message would carry.
      const isSame = bytes.equals(offer.bytes.subarray(start, end));
      results.push({ index, report, bytes: isSame ? undefined : new Uint8Array(bytes) });
    } catch {
      // The main thread does the function again, and reports the error.
    }
  }
  return { taken, results };
}
