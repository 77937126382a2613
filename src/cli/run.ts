import { host } from '../api/host';
import { runSession } from '../run/run';
import { openSession } from '../session/session';
import { type RunFlags, resolveConfig } from './flags';
import { progress } from './progress';

export async function runCommand(files: string[], flags: RunFlags): Promise<number> {
  const session = await openSession(host, (await resolveConfig(files, flags)).config);
  session.pipeline.use(progress(), undefined);
  const report = await runSession(session);
  return report.files.some((file) => file.error) ? 1 : 0;
}
