import { MirpipeError } from './errors';

const waiting = new Set<() => void>();

/**
 * Waits for a promise of the user's. If nothing is left that could settle it, this rejects;
 * Node itself would exit with status 0.
 */
export async function settled<Value>(promise: Value): Promise<Awaited<Value>> {
  let giveUp = () => {};
  const abandoned = new Promise<never>((_, reject) => {
    giveUp = () => reject(new NeverSettled('it waits for a promise or a callback that never settles'));
  });
  if (waiting.size === 0) process.on('beforeExit', giveUpInnermost);
  waiting.add(giveUp);
  try {
    return await Promise.race([promise, abandoned]);
  } finally {
    waiting.delete(giveUp);
    if (waiting.size === 0) process.off('beforeExit', giveUpInnermost);
  }
}

export class NeverSettled extends MirpipeError {}

/** The latest to wait knows best whose fault it is. Scheduling it makes Node ask again before it exits. */
function giveUpInnermost(): void {
  setImmediate(() => [...waiting].at(-1)?.());
}
