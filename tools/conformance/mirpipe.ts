import path from 'node:path';
import { MIRPIPE, sh } from './shell';

const OVERRULING_CONFIG = path.join(__dirname, 'answers.config.ts');

export interface MirpipeSettings {
  /** Overrule every decision; see answers.config.ts. */
  readonly answers?: string;
  /** A configuration file, unless there are `answers`. */
  readonly config?: string;
  readonly set?: readonly string[];
}

/** Runs the built command line, and returns its standard output. */
export function mirpipe(words: readonly string[], { answers, config, set = [] }: MirpipeSettings = {}) {
  const configFile = answers ? OVERRULING_CONFIG : config;
  return sh([
    ...['env', `MIRPIPE_ANSWERS=${answers}`, process.execPath, MIRPIPE, ...words],
    ...(configFile ? ['--config', configFile] : ['--no-config']),
    ...set.flatMap((setting) => ['--set', setting]),
  ]);
}
