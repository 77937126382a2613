import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { runAfterExit } from './cleanup';
import { MirpipeError, reasonOf } from './errors';

export interface TemporaryFolder {
  readonly path: string;
  remove(): void;
}

/** A private folder that does not outlast the process. */
export function makeTemporaryFolder(parent = tmpdir()): TemporaryFolder {
  let folder: string;
  try {
    folder = mkdtempSync(path.resolve(parent, 'mirpipe-'));
  } catch (error) {
    throw new MirpipeError(
      `cannot write to the temporary folder '${parent}': ${reasonOf(error)}; set TMPDIR to another`,
    );
  }
  const cancel = runAfterExit('rm', '-rf', folder);
  const remove = () => {
    process.off('exit', remove);
    rmSync(folder, { recursive: true, force: true });
    cancel();
  };
  process.once('exit', remove);
  return { path: folder, remove };
}
