import { checkFiles, type FunctionCheck } from '../check/files';
import type { Config } from '../config/config';
import { type FunctionDocument, MirFile } from '../mir/file';
import { readFunction } from '../mir/read/function';
import { prepareValidation } from '../mir/validate/policy';
import { tuneOptimizerFor } from '../support/optimizer';
import type { Source } from '../support/source';
import { openSession } from './session';

/** Of the configuration, only the target and the plugins that add targets matter. */
export async function checkSources(before: Source, after: Source, config: Config): Promise<FunctionCheck[]> {
  const session = await openSession({ ...config, passes: [], presets: undefined, reporters: [] });
  const open = async (source: Source) => {
    const file = new MirFile(source);
    const selectTarget = await session.targets.forFile(file, false);
    const validate = await prepareValidation(file, { runsPasses: true, isThorough: false });
    tuneOptimizerFor(source);
    const read = (document: FunctionDocument) => {
      const ir = file.ir?.findFunction(document.name);
      const fn = readFunction(document, selectTarget(ir), ir);
      validate?.(fn);
      return fn;
    };
    return { file, read };
  };
  return checkFiles({ before: await open(before), after: await open(after) });
}
