import { Command, CommanderError } from 'commander';
import { description, version } from '../../package.json';
import { MirpipeError, messageOf, UsageError } from '../support/errors';
import { addRunFlags } from './flags';

/** Each command's code is imported only when it runs. Its action returns the exit status. */
function createProgram(finish: (status: number) => void): Command {
  const program = new Command('mirpipe').description(description).version(version).exitOverride();

  addRunFlags(program.command('run').description('run passes on MIR files')).action(async (files, flags) =>
    finish(await (await import('./run')).runCommand(files, flags)),
  );

  return program;
}

function reportFailure(error: unknown): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  console.error(
    error instanceof MirpipeError ? error.format() : `error: internal error: ${messageOf(error)}`,
  );
  return error instanceof UsageError ? 2 : 1;
}

export async function main(): Promise<void> {
  const finish = (status: number) => {
    process.exitCode = status;
  };
  await createProgram(finish)
    .parseAsync()
    .catch((error) => finish(reportFailure(error)));
}
