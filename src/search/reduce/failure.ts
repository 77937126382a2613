// When two failures count as the same.

import { faultOf } from '../../pipeline/fault';
import { PluginError } from '../../pipeline/plugin-error';
import { messageOf } from '../../support/errors';
import { TimeUp } from '../time-limit';

/** More than one, since a helper such as `assert` throws for many reasons. */
const FRAMES = 2;

/** A message without the instructions, registers and numbers in it, which change as the function shrinks. */
export function shapeOf(message: string): string {
  return message.replace(/'[^']*'|[%$@][\w.-]+|\d+/g, '_');
}

/** The same for the same finding of the verifier or the check, and for exceptions from the same place. */
export function signatureOf(error: unknown): string {
  if (error instanceof TimeUp) return 'hang';
  const fault = faultOf(error);
  if (fault) return `${fault.pass} ${fault.foundBy} ${shapeOf(fault.reason)}`;
  const [owner, cause] = error instanceof PluginError ? [error.activity, error.cause] : ['', error];
  const frames = (cause as Error | undefined)?.stack?.match(/^ +at .*/gm)?.slice(0, FRAMES);
  return `${owner} ${frames?.join() ?? shapeOf(messageOf(cause))}`;
}
