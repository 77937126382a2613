import type { MessagePort } from 'node:worker_threads';
import type { Host } from '../session/session';
import type { Setup } from '../session/threads';
import { openSetup } from '../session/worker';
import type { Request } from './pool';
import { TaskRunner } from './task-runner';

export async function serve(host: Host, port: MessagePort, setup: Setup): Promise<void> {
  process.setMaxListeners(0);
  const runner = new TaskRunner(await openSetup(host, setup));
  port.on('message', async (request: Request) => {
    if (request === 'cancel') runner.cancel();
    else port.postMessage({ id: request.id, ...(await runner.perform(request.task)) });
  });
}
