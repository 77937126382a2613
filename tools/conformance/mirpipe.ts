// The built package, by its command line and by its API.

import path from 'node:path';
import type { Pass } from 'mirpipe';
import { MIRPIPE, sh } from './shell';

/** Within this repository, the types of `mirpipe` are those that plugins see, which lack the commands. */
export const api = require('mirpipe') as typeof import('../../src/api');

const OVERRULING_CONFIG = path.join(__dirname, 'answers.config.ts');

export interface MirpipeSettings {
  /** Overrule every decision; see answers.config.ts. */
  readonly answers?: string;
  /** A configuration file, unless there are `answers`. */
  readonly config?: string;
  readonly set?: readonly string[];
}

/** Returns its standard output. */
export function mirpipe(command: readonly string[], { answers, config, set = [] }: MirpipeSettings = {}) {
  const configFile = answers ? OVERRULING_CONFIG : config;
  return sh`env MIRPIPE_ANSWERS=${answers} ${process.execPath} ${MIRPIPE} ${command}
    ${configFile ? ['--config', configFile] : '--no-config'} ${set.flatMap((setting) => ['--set', setting])}`;
}

/** The part of a configuration that runs just these passes. */
export function running(...passes: Pass[]) {
  const plugin = api.definePlugin({
    name: 'conformance',
    apply(pipeline) {
      for (const pass of passes) pipeline.addPass(pass);
    },
  });
  return { plugins: [plugin], passes: passes.map(({ name }) => name) };
}
