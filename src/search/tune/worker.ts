import type { MessagePort } from 'node:worker_threads';
import type { Host } from '../../session/session';
import type { Setup } from '../../session/threads';
import { openSetup, serveTasks } from '../../session/worker';
import type { Request } from './pool';
import { TaskRunner } from './task-runner';

export async function serve(host: Host, port: MessagePort, setup: Setup): Promise<void> {
  process.setMaxListeners(0);
  const runner = new TaskRunner(await openSetup(host, setup));
  serveTasks(port, async (request: Request) =>
    request === 'cancel' ? runner.cancel() : runner.perform(request),
  );
}
