// Flags and presets are in no file that a depfile could list, so a file is kept that changes when they do.

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { version } from '../../package.json';
import type { Session } from '../session/session';
import { cacheFolder } from '../support/cache-folder';
import { digest } from '../support/digest';
import { identity } from '../support/links';

/** The file for this command's build folder. `variant` is whatever else decides the code. */
export function updateStamp(session: Session, command: readonly string[], cwd = '', variant = ''): string {
  const { config, driver, thirdParty, options, pipeline } = session;
  const scripts = config.origin?.scripts;
  const settings = JSON.stringify({
    version,
    variant,
    functions: config.functions,
    steps: driver.settings.steps.map(({ pass, stage }) => [pass.name, stage]),
    plugins: thirdParty.map(({ name }) => name),
    options: Object.entries(options).filter(
      ([name]) => !pipeline.reporters.all.some((it) => it.name === name),
    ),
    scripts: scripts?.files.map((file) => [file, scripts.read(file)]),
  });
  const file = path.join(cacheFolder('stamps'), digest(identity(path.resolve(cwd, buildFolder(command)))));
  const wanted = digest(settings);
  if (!existsSync(file) || readFileSync(file, 'utf8') !== wanted) writeFileSync(file, wanted);
  return file;
}

/** As `make`, `ninja` and `cmake` are told it. */
function buildFolder(command: readonly string[]): string {
  return /\0(?:-C\0?|--build\0|--directory[=\0])([^\0]+)/.exec(command.join('\0'))?.[1] ?? '';
}
