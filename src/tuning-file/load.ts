import path from 'node:path';
import type { Config } from '../config/config';
import type { Origin } from '../config/origin';
import type { Pipeline } from '../pipeline/pipeline';
import type { Tuner } from '../pipeline/tuner';
import { UsageError } from '../support/errors';
import { TuningDocument } from './document';
import type { Tuning } from './format';
import { Replay } from './replay';

/** Reads a configuration's tuning file. It becomes part of the origin, for depfiles and watch mode. */
export function loadTuning(
  given: Config,
  origin: Origin,
  file: string,
): { config: Config; createTuner(pipeline: Pipeline): Tuner } {
  const text = origin.scripts.read(path.resolve(file));
  if (text === undefined)
    throw new UsageError(
      `cannot read the tuning file '${file}'; make it with 'mirpipe tune', or give --no-tuning`,
    );
  const document = new TuningDocument(file, text);
  return {
    config: { ...withPassesOf(document.tuning, given), origin },
    createTuner(pipeline) {
      document.checkAgainst(pipeline);
      return new Replay(document.tuning.modules, path.dirname(file), given.mtriple);
    },
  };
}

/** A configuration that chooses no passes gets those that the tuning was made for. */
export function withPassesOf({ presets, passes }: Tuning, config: Config): Config {
  return config.presets || config.passes ? config : { ...config, presets, passes };
}
