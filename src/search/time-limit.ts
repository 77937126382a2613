import { MirpipeError } from '../support/errors';
import { interruptibly } from '../support/interruptible';

/** The most milliseconds that a timer can wait. */
export const LONGEST_TIMER = 2 ** 31 - 1;

export class TimeUp extends MirpipeError {}

/** Throws `TimeUp` if the action takes longer. No timer could stop a pass that is stuck in a loop. */
export function withinTime<Result>(milliseconds: number, action: () => Result): Result {
  const timeout = Math.min(Math.max(1, Math.ceil(milliseconds)), LONGEST_TIMER);
  try {
    return interruptibly(action, () => process.exit(130), timeout);
  } catch (error) {
    const code = (error as NodeJS.ErrnoException | undefined)?.code;
    throw code === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? new TimeUp('a pass did not end in time') : error;
  }
}

/** How long a later run may take before it counts as a hang, given the time of one that ended. */
export function patienceAfter(milliseconds: number, grace: number): number {
  return 5 * milliseconds + grace;
}
