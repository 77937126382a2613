import type { MessagePort } from 'node:worker_threads';
import type { Setup } from '../run/messages';
import { openSetup } from '../run/worker';
import type { Host } from '../session/session';
import { OwnHand, type Request } from './crew';

export async function serve(host: Host, port: MessagePort, setup: Setup): Promise<void> {
  process.setMaxListeners(0);
  const hand = new OwnHand(await openSetup(host, setup));
  port.on('message', async (request: Request) => {
    if (request === 'cancel') hand.cancel();
    else port.postMessage({ id: request.id, ...(await hand.perform(request.task)) });
  });
}
