import { host } from '../api/host';
import { compileInSession } from '../compile/compile';
import { openSession } from '../session/session';
import { UsageError } from '../support/errors';
import { type CompileFlags, resolveConfig } from './flags';
import { progress } from './progress';

export async function compileCommand(
  input: string,
  llcFlags: string[],
  flags: CompileFlags,
): Promise<number> {
  if (llcFlags[0] !== undefined && !llcFlags[0].startsWith('-'))
    throw new UsageError(`compile takes one file, and '${llcFlags[0]}' would be a second`);

  const { S: isAssembly, filetype, output, depfile, ...shared } = flags;
  const llcFlag = [...(shared.llcFlag ?? []), ...llcFlags];
  // The configuration's own input, output and depfile are those of `run`.
  const config = { ...(await resolveConfig([], { ...shared, llcFlag })).config, input, output, depfile };
  const session = await openSession(host, config);
  session.pipeline.use(progress(), undefined);
  const report = await compileInSession(session, { ...config, filetype: isAssembly ? 'asm' : filetype });
  return report.files.some((file) => file.error) ? 1 : 0;
}
