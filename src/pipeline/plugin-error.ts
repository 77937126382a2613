import { LocatedError, MirpipeError, messageOf, UsageError } from '../support/errors';
import { whereThrown } from '../support/stack';

/** An exception in a plugin's code. */
export class PluginError extends MirpipeError {
  /** The file and function being worked on, once the driver has added them. */
  subject: { path: string; functionName: string } | undefined;

  /** Lines to show under it. */
  details: string | undefined = undefined;

  constructor(
    readonly plugin: string,
    /** What the plugin was doing, such as "hook 'afterPass'". */
    readonly activity: string,
    cause: unknown,
  ) {
    super(`plugin '${plugin}' failed in ${activity}: ${messageOf(cause)}${whereThrown(cause)}`, { cause });
  }

  override format(): string {
    const { subject } = this;
    const heading = subject
      ? `${subject.path}: error: in function '${subject.functionName}', ${this.message}`
      : super.format();
    return [heading, this.details ?? []].flat().join('\n');
  }
}

/** For a `catch`: errors that already say where the fault lies pass through. */
export function blame(plugin: string, activity: string, error: unknown): never {
  const isPlaced =
    error instanceof PluginError || error instanceof LocatedError || error instanceof UsageError;
  throw isPlaced ? error : new PluginError(plugin, activity, error);
}

/** For the result of a plugin's function that nothing waits for: its work would come too late. */
export function refusePromise(result: unknown): void {
  if (typeof (result as Promise<unknown> | undefined)?.then !== 'function') return;
  (result as Promise<unknown>).then(undefined, () => {});
  throw new Error('the function must not be async');
}
