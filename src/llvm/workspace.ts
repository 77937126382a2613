import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Source } from '../support/source';

/** The folder for the files that pass between the legs of one compile. */
export class Workspace {
  readonly folder: string;
  private count = 0;

  /** With `keepIn`, the files go in a new folder there, and stay. */
  constructor(
    input: string,
    private readonly keepIn: string | undefined,
  ) {
    if (keepIn !== undefined) mkdirSync(keepIn, { recursive: true });
    const prefix = keepIn === undefined ? 'mirpipe' : path.parse(input).name;
    this.folder = mkdtempSync(path.resolve(keepIn ?? tmpdir(), `${prefix}-`));
    process.once('exit', this.close);
  }

  /** Names start with a number, so that a listing shows the files in the order they were made. */
  file(name: string): string {
    return path.join(this.folder, `${String(++this.count).padStart(2, '0')}-${name}`);
  }

  write(name: string, content: Buffer | string): string {
    const file = this.file(name);
    writeFileSync(file, content, 'latin1');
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

  readonly close = (): void => {
    process.off('exit', this.close);
    if (this.keepIn === undefined) rmSync(this.folder, { recursive: true, force: true });
  };
}
