// `watch -- COMMAND`: runs a build again whenever the configuration or a plugin is saved.

import type { Origin } from '../config/origin';
import { type Host, openSession, type Session } from '../session/session';
import { Observer } from './observer';
import type { ConfigLoader } from './watch';

/** Long enough to gather the events of one save. */
const SETTLE_MILLISECONDS = 20;

/** Never ends, unless the first build throws. What is saved during a build is taken up after it. */
export async function watchBuild(
  host: Host,
  load: ConfigLoader,
  build: (session: Session) => Promise<void>,
  onError: (error: unknown) => void,
): Promise<never> {
  let wake = () => {};
  const observer = new Observer(() => setTimeout(() => wake(), SETTLE_MILLISECONDS), onError);
  const attempt = async (origin: Origin) => build(await openSession(host, await load(origin)));
  let origin = host.createOrigin();
  await attempt(origin);
  for (;;) {
    await observer.follow({ paths: origin.scripts.paths, except: undefined });
    while (!origin.scripts.isOutdated)
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    origin = host.createOrigin();
    await attempt(origin).catch(onError);
  }
}
