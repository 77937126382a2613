import { host } from '../api/host';
import { CannotRun, type Exit, runCommand } from '../exec/command';
import { isNested, withLoader } from '../exec/environment';
import { type ExecReport, execInSession, type JobOptions } from '../exec/exec';
import { isOneCompile, refuseCacheAbove } from '../exec/launcher';
import { openSession, type Session } from '../session/session';
import { UsageError } from '../support/errors';
import { type RunFlags, resolveConfig } from './flags';
import { buildProgress, describeBuild } from './progress';

export async function execCommand(command: string[], flags: RunFlags): Promise<number> {
  try {
    const { status, signal } = isNested()
      ? await runCommand(withLoader(command, process.env.MIRPIPE_LOADER ?? ''))
      : await serveCommand(command, flags);
    if (signal) process.kill(process.pid, signal);
    return status;
  } catch (error) {
    if (!(error instanceof CannotRun)) throw error;
    console.error(error.format());
    return error.status;
  }
}

async function serveCommand(command: string[], flags: RunFlags): Promise<Exit> {
  refuseCacheAbove();
  refuseCodeFlags(flags);
  const { config } = await resolveConfig([], flags);
  if (!isOneCompile(command)) return runAndShow(await openSession(host, config), command);
  // A report for each compile would be noise, or overwrite the last one's.
  const session = await openSession(host, flags.reporter ? config : { ...config, reporters: [] });
  return execInSession(session, command, { variant: false });
}

/** Runs a whole build, with its progress and its summary. */
export async function runAndShow(
  session: Session,
  command: string[],
  options?: JobOptions,
): Promise<ExecReport> {
  const progress = buildProgress(session.pipeline.hooks);
  const report = await execInSession(session, command, options).finally(progress.close);
  if (report.files.length > 0) console.error(describeBuild(report.files));
  // The build has gone on, and may have hidden what the compiler printed.
  const error = report.status === 0 && report.files.find((file) => file.error)?.error;
  if (error) console.error(error);
  for (const warning of report.warnings) console.error(`mirpipe: warning: ${warning}`);
  return report;
}

export function refuseCodeFlags({ mtriple, mcpu, mattr, llcFlag }: RunFlags): void {
  const [given] = Object.entries({ mtriple, mcpu, mattr, 'llc-flag': llcFlag }).filter(([, value]) => value);
  if (given) throw new UsageError(`--${given[0]} has no effect on a build; give the compiler its own flag`);
}
