// Redoing some functions gives a fresh run's bytes unless a plugin carries state from one function
// to another. Where a plugin with a say has not promised otherwise, a fresh run in idle time settles it.

import type { Session } from '../session/session';
import type { WatchedFile } from './watched-file';

/** The names of the plugins that answer a decision or add a pass, and may keep state. */
export function findSuspects({ pipeline, thirdParty }: Session): string[] {
  const influential = [
    ...pipeline.deciders,
    ...pipeline.passes.all.map((pass) => pipeline.ownerOf(pass)?.name),
  ];
  return thirdParty
    .filter(({ name, isStateless }) => !isStateless && influential.includes(name))
    .map(({ name }) => name);
}

/** Runs a new session over the files, and writes nothing. Undefined if `shouldStop` cut it short. */
export async function agreesWithFreshRun(
  openFresh: () => Promise<Session>,
  files: Iterable<WatchedFile>,
  shouldStop: () => boolean,
): Promise<boolean | undefined> {
  let agrees = true;
  try {
    const session = await openFresh();
    for (const file of files) agrees &&= !shouldStop() && (await file.agreesWith(session, shouldStop));
  } catch {
    agrees = false;
  }
  return shouldStop() ? undefined : agrees;
}
