import { MirpipeError } from '../support/errors';
import { interruptibly } from '../support/interruptible';

/** Long enough to cost nothing, short enough that a spinner turns. */
const SLICE_MILLISECONDS = 80;

/** Calls `step` until it returns false, with a pause for the event loop now and then. */
export async function inSlices(step: () => boolean): Promise<void> {
  const runSlice = () => {
    const end = Date.now() + SLICE_MILLISECONDS;
    while (step()) if (Date.now() > end) return true;
    return false;
  };
  while (interruptibly(runSlice, passOnInterrupt)) await new Promise(setImmediate);
}

function passOnInterrupt(): never {
  process.emit('SIGINT', 'SIGINT');
  throw new MirpipeError('interrupted');
}
