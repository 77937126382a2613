import { host } from '../api/host';
import { compileInSession } from '../compile/compile';
import { openSession } from '../session/session';
import { type CompileFlags, resolveConfig, withLlcFlags } from './flags';
import { progress } from './progress';

export async function compileCommand(
  input: string,
  llcFlags: string[],
  flags: CompileFlags,
): Promise<number> {
  const { S: isAssembly, filetype, output, depfile, ...shared } = flags;
  const resolved = await resolveConfig([], withLlcFlags('compile', shared, llcFlags));
  // The configuration's own input, output and depfile are those of `run`.
  const config = { ...resolved.config, input, output, depfile };
  const session = await openSession(host, config);
  session.pipeline.use(progress(), undefined);
  const report = await compileInSession(session, { ...config, filetype: isAssembly ? 'asm' : filetype });
  return report.files.some((file) => file.error) ? 1 : 0;
}
