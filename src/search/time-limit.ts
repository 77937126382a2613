import { Script } from 'node:vm';
import { MirpipeError } from '../support/errors';

/** The most milliseconds that a timer can wait. */
export const LONGEST_TIMER = 2 ** 31 - 1;

const SLOT = 'mirpipe.limited';
const script = new Script(`globalThis[Symbol.for('${SLOT}')]()`);

export class TimeUp extends MirpipeError {}

/** Throws `TimeUp` if the action takes longer. No timer could stop a pass that is stuck in a loop. */
export function withinTime<Result>(milliseconds: number, action: () => Result): Result {
  Reflect.set(globalThis, Symbol.for(SLOT), action);
  const timeout = Math.min(Math.max(1, Math.ceil(milliseconds)), LONGEST_TIMER);
  // Whatever listens for Ctrl-C would not hear it until the action ends.
  const breakOnSigint = process.listenerCount('SIGINT') > 0;
  try {
    return script.runInThisContext({ timeout, breakOnSigint, displayErrors: false });
  } catch (error) {
    const code = (error as NodeJS.ErrnoException | undefined)?.code;
    if (code === 'ERR_SCRIPT_EXECUTION_INTERRUPTED') process.exit(130);
    throw code === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? new TimeUp('a pass did not end in time') : error;
  }
}

/** How long a later run may take before it counts as a hang, given the time of one that ended. */
export function patienceAfter(milliseconds: number, grace: number): number {
  return 5 * milliseconds + grace;
}
