import { host } from '../api/host';
import { execInSession } from '../exec/exec';
import { openSession } from '../session/session';
import { type RunFlags, resolveConfig } from './flags';

export async function execCommand(command: string[], flags: RunFlags): Promise<number> {
  // The configuration's depfile is that of `run`.
  const config = { ...(await resolveConfig([], flags)).config, depfile: undefined };
  return (await execInSession(await openSession(host, config), command)).status;
}
