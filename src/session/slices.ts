import { Script } from 'node:vm';
import { MirpipeError } from '../support/errors';

/** Long enough to cost nothing, short enough that a spinner turns. */
const SLICE_MILLISECONDS = 80;
const SLOT = 'mirpipe.interruptible';
let script: Script | undefined;

/** Calls `step` until it returns false, with a pause for the event loop now and then. */
export async function inSlices(step: () => boolean): Promise<void> {
  const runSlice = () => {
    const end = Date.now() + SLICE_MILLISECONDS;
    while (step()) if (Date.now() > end) return true;
    return false;
  };
  while (interruptibly(runSlice)) await new Promise(setImmediate);
}

/**
 * Once anything listens for SIGINT, as a spinner does to restore the cursor, Node hears Ctrl-C only
 * between tasks. This lets it stop a plugin that is stuck in a loop too.
 */
function interruptibly<Result>(action: () => Result): Result {
  if (process.listenerCount('SIGINT') === 0) return action();
  script ??= new Script(`globalThis[Symbol.for('${SLOT}')]()`);
  Reflect.set(globalThis, Symbol.for(SLOT), action);
  try {
    return script.runInThisContext({ breakOnSigint: true, displayErrors: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_INTERRUPTED') throw error;
    process.emit('SIGINT', 'SIGINT');
    throw new MirpipeError('interrupted');
  } finally {
    Reflect.set(globalThis, Symbol.for(SLOT), undefined);
  }
}
