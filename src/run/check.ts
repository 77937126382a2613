import { checkFiles, type FunctionCheck } from '../check/files';
import type { Config } from '../config/config';
import { MirFile } from '../mir/file';
import { openReader } from '../session/reader';
import { type Host, openSession } from '../session/session';
import { tuneOptimizerFor } from '../support/optimizer';
import type { Source } from '../support/source';

/** Of the configuration, only the target and the plugins that add targets matter. */
export async function checkSources(
  host: Host,
  before: Source,
  after: Source,
  config: Config,
): Promise<FunctionCheck[]> {
  const session = await openSession(host, {
    ...config,
    passes: [],
    presets: undefined,
    tuning: undefined,
    reporters: [],
  });
  const open = async (source: Source) => {
    const file = new MirFile(source);
    const { read } = await openReader(session, file, {
      runsPasses: true,
      needsTarget: false,
      isThorough: false,
    });
    tuneOptimizerFor(source);
    return { file, read };
  };
  return checkFiles({ before: await open(before), after: await open(after) });
}
