import { host } from '../api/host';
import { type Progress, reduce } from '../search/reduce/reduce';
import { openSession } from '../session/session';
import { plural } from '../support/words';
import { type ReduceFlags, resolveConfig } from './flags';
import { hasLiveTerminal, startTask } from './task';

/** How often progress is shown where it cannot be updated in place. */
const LINE_MILLISECONDS = 10_000;

export async function reduceCommand(input: string, flags: ReduceFlags): Promise<number> {
  const { output, command, timeout: seconds, ...shared } = flags;
  const { config } = await resolveConfig([], shared);
  const session = await openSession(host, { ...config, reporters: [] });
  const task = hasLiveTerminal() ? await startTask(`reading ${input}`) : undefined;
  const start = Date.now();
  let shownAt = start;
  const onProgress = ({ lines, candidates, removing }: Progress) => {
    const title = `${plural(lines, 'line')} after ${plural(candidates, 'candidate')}; removing ${removing}`;
    if (task) return task.setTitle(title);
    if (Date.now() - shownAt < LINE_MILLISECONDS) return;
    shownAt = Date.now();
    process.stderr.write(`${title}\n`);
  };
  const timeout = seconds && seconds * 1000;
  const result = await reduce(session, { input, output, command, timeout, onProgress }).catch(
    async (error) => {
      await task?.finish(input, true);
      throw error;
    },
  );
  const effort = `${plural(result.candidates, 'candidate')} in ${((Date.now() - start) / 1000).toFixed(1)} s`;
  const summary = `${input} -> ${output}: ${result.linesBefore} lines down to ${result.lines}, after ${effort}`;
  if (task) await task.finish(summary, false);
  else process.stderr.write(`${summary}\n`);
  if (result.failure) process.stderr.write(`It still fails with:\n${result.failure}\n`);
  return 0;
}
