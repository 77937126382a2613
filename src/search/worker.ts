import type { MessagePort } from 'node:worker_threads';
import { Origin } from '../config/origin';
import type { Setup } from '../run/messages';
import { openSetup } from '../run/worker';
import { OwnHand, type Request } from './crew';

export async function serve(port: MessagePort, setup: Setup): Promise<void> {
  process.setMaxListeners(0);
  const hand = new OwnHand(await openSetup(setup, new Origin()));
  port.on('message', async (request: Request) => {
    if (request === 'cancel') hand.cancel();
    else port.postMessage({ id: request.id, ...(await hand.perform(request.task)) });
  });
}
