import { host } from '../api/host';
import { type Progress, reduce } from '../search/reduce/reduce';
import { openSession } from '../session/session';
import { plural } from '../support/words';
import { type ReduceFlags, resolveConfig } from './flags';
import { startProgress } from './task';

export async function reduceCommand(input: string, flags: ReduceFlags): Promise<number> {
  const { output, command, timeout: seconds, ...shared } = flags;
  const { config } = await resolveConfig([], shared);
  const session = await openSession(host, { ...config, reporters: [] });
  const progress = await startProgress(`reading ${input}`);
  const start = Date.now();
  const onProgress = ({ lines, candidates, removing }: Progress) =>
    progress.show(`${plural(lines, 'line')} after ${plural(candidates, 'candidate')}; removing ${removing}`);
  const summarize = ({ linesBefore, lines, candidates }: Progress) =>
    `${input} -> ${output}: ${linesBefore} lines down to ${lines}, ` +
    `after ${plural(candidates, 'candidate')} in ${((Date.now() - start) / 1000).toFixed(1)} s`;
  const options = { input, output, command, timeout: seconds && seconds * 1000, onProgress };
  const result = await progress.follow(reduce(session, options), summarize);
  if (!progress.isLive) progress.show(summarize(result), true);
  if (result.failure) process.stderr.write(`It still fails with:\n${result.failure}\n`);
  return 0;
}
