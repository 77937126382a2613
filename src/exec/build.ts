// A command's compiles, with a session's passes in them. `exec`, `bisect` and `tune` are built on this.

import { ChannelClosed } from '../llvm/channel';
import { type ModuleHandler, serve } from '../llvm/connection';
import type { Session } from '../session/session';
import { UsageError } from '../support/errors';
import type { CommandOptions, Exit } from './command';
import { describeForBuild, type InterceptOptions, intercept } from './intercept';
import type { Invocation } from './invocation';
import { updateStamp } from './stamp';

export interface BuildOptions extends CommandOptions {
  /**
   * Whatever decides the code besides the session. When either differs from the last run's, Make and Ninja
   * rebuild what they have depfiles for. False is for a single compile, which the build system has decided on.
   */
  readonly variant?: string | false;
}

export interface BuildOutcome extends Exit {
  /** What handlers threw, and why compilers were refused. Each has failed a compile, which printed it. */
  readonly errors: readonly unknown[];
}

/** Runs a command, and serves each module on this thread. The usual handler is a `Compilation`. */
export async function runBuild(
  session: Session,
  command: readonly string[],
  handlerFor: (invocation: Invocation) => ModuleHandler,
  options: BuildOptions = {},
): Promise<BuildOutcome> {
  const errors: unknown[] = [];
  const notice = (error: unknown) => {
    if (error && !(error instanceof ChannelClosed)) errors.push(error);
  };
  const exit = await intercept(command, {
    ...interceptOptions(session, command, options),
    notice: (_, error) => notice(error),
    attend: (invocation) => ({
      async serve(pipes) {
        const handler = handlerFor(invocation);
        handler.describe ??= describeForBuild;
        await serve(pipes, handler).catch(notice);
      },
    }),
  });
  return { ...exit, errors };
}

/** Throws if the session asks for what cannot be done inside a compiler that the build runs. */
export function interceptOptions(
  session: Session,
  command: readonly string[],
  options: BuildOptions,
): Omit<InterceptOptions, 'attend'> {
  const { config, driver } = session;
  if (command.length === 0) throw new UsageError("there is no command to run; give one, as in '-- make'");
  const [onIr] = driver.settings.irSteps;
  if (onIr)
    throw new UsageError(
      `pass '${onIr.pass.name}' works on IR${onIr.isOptional ? ` in '${config.tuning}'` : ''}, and a build ` +
        "hands over only machine code; use 'mirpipe compile' on the IR",
    );
  const { cwd, variant } = options;
  const stamp = variant === false ? [] : [updateStamp(session, command, cwd, variant)];
  return { ...options, llc: config.llc, dependencies: [...(config.origin?.scripts.files ?? []), ...stamp] };
}
