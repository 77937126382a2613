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
export function makeTemporaryFolder(): TemporaryFolder {
  let folder: string;
  try {
    folder = mkdtempSync(path.resolve(tmpdir(), 'mirpipe-'));
  } catch (error) {
    throw new MirpipeError(
      `cannot write to the temporary folder '${tmpdir()}': ${reasonOf(error)}; set TMPDIR to another`,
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
