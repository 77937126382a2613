import { MirpipeError, messageOf } from '../support/errors';

/** An exception in a plugin's code. */
export class PluginError extends MirpipeError {
  /** The file and function being worked on, once the driver has added them. */
  subject: { path: string; functionName: string } | undefined;

  constructor(
    readonly plugin: string,
    /** What the plugin was doing, such as "hook 'afterPass'". */
    readonly activity: string,
    cause: unknown,
  ) {
    super(`plugin '${plugin}' failed in ${activity}: ${messageOf(cause)}`, { cause });
  }

  override format(): string {
    const { subject } = this;
    return subject
      ? `${subject.path}: error: in function '${subject.functionName}', ${this.message}`
      : super.format();
  }
}

/** For a `catch`: errors that are already meant for the user pass through. */
export function blame(plugin: string, activity: string, error: unknown): never {
  throw error instanceof MirpipeError ? error : new PluginError(plugin, activity, error);
}
