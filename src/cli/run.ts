import { run } from '../run/run';
import { type RunFlags, resolveConfig } from './flags';
import { progress } from './progress';

export async function runCommand(files: string[], flags: RunFlags): Promise<number> {
  const { config } = await resolveConfig(files, flags);
  const report = await run({ ...config, plugins: [...(config.plugins ?? []), progress()] });
  return report.files.some((file) => file.error) ? 1 : 0;
}
