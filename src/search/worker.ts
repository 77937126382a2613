import type { MessagePort } from 'node:worker_threads';
import type { Setup } from '../run/messages';
import { openSetup } from '../run/worker';
import type { Host } from '../session/session';
import { LocalWorker, type Request } from './pool';

export async function serve(host: Host, port: MessagePort, setup: Setup): Promise<void> {
  process.setMaxListeners(0);
  const worker = new LocalWorker(await openSetup(host, setup));
  port.on('message', async (request: Request) => {
    if (request === 'cancel') worker.cancel();
    else port.postMessage({ id: request.id, ...(await worker.perform(request.task)) });
  });
}
