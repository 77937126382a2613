import { Script } from 'node:vm';

const SLOT = 'mirpipe.interruptible';
let script: Script | undefined;

/**
 * Lets Ctrl-C, or `timeout` milliseconds, stop an action that is stuck in a loop. Once anything listens
 * for SIGINT, as a spinner does to restore the cursor, Node would hear it only between tasks.
 */
export function interruptibly<Result>(
  action: () => Result,
  onInterrupt: () => never,
  timeout?: number,
): Result {
  const breakOnSigint = process.listenerCount('SIGINT') > 0;
  if (!breakOnSigint && timeout === undefined) return action();
  script ??= new Script(`globalThis[Symbol.for('${SLOT}')]()`);
  Reflect.set(globalThis, Symbol.for(SLOT), action);
  try {
    return script.runInThisContext({ timeout, breakOnSigint, displayErrors: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException | undefined)?.code === 'ERR_SCRIPT_EXECUTION_INTERRUPTED')
      onInterrupt();
    throw error;
  } finally {
    Reflect.set(globalThis, Symbol.for(SLOT), undefined);
  }
}
