import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { MirpipeError, reasonOf } from '../support/errors';
import { Source } from '../support/source';
import { makeTemporaryFolder } from '../support/temporary-folder';

/** The folder for the files that pass between the legs of one compile. */
export class Workspace {
  readonly folder: string;
  readonly close: () => void = () => {};
  private count = 0;

  /** With `keepIn`, the files go in a new folder there, and stay. */
  constructor(
    input: string,
    private readonly keepIn: string | undefined,
  ) {
    if (keepIn === undefined) ({ path: this.folder, remove: this.close } = makeTemporaryFolder());
    else {
      mkdirSync(keepIn, { recursive: true });
      this.folder = mkdtempSync(path.resolve(keepIn, `${path.parse(input).name}-`));
    }
  }

  /** Names start with a number, so that a listing shows the files in the order they were made. */
  file(name: string): string {
    return path.join(this.folder, `${String(++this.count).padStart(2, '0')}-${name}`);
  }

  write(name: string, content: Buffer | string): string {
    const file = this.file(name);
    try {
      writeFileSync(file, content, 'latin1');
    } catch (error) {
      throw new MirpipeError(`cannot write the temporary file '${file}': ${reasonOf(error)}`);
    }
    return file;
  }

  /** Reads a file that no tool will need again. */
  take(file: string): Source {
    const source = new Source(file, readFileSync(file));
    this.discard(file);
    return source;
  }

  discard(file: string): void {
    if (this.keepIn === undefined) rmSync(file, { force: true });
  }
}
