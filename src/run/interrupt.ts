import { Script } from 'node:vm';
import { MirpipeError } from '../support/errors';

const SLOT = 'mirpipe.interruptible';
let script: Script | undefined;

/**
 * Once anything listens for SIGINT, as a spinner does to restore the cursor, Node hears Ctrl-C only
 * between tasks. This lets it stop a plugin that is stuck in a loop too.
 */
export function interruptibly<Result>(action: () => Result): Result {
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
