import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { makeTemporaryFolder } from '../../support/temporary-folder';

/** The folder for a search's temporary files. */
export class Scratch {
  private readonly temporary = makeTemporaryFolder();
  readonly folder = this.temporary.path;
  readonly close = this.temporary.remove;
  private count = 0;

  write(name: string, content: Buffer): string {
    const file = this.file(name);
    writeFileSync(file, content);
    return file;
  }

  /** A new path for an input's object. It is alone in its folder, and named after the input. */
  objectFor(input: string): string {
    return path.join(this.file('object'), `${path.parse(input).name}.o`);
  }

  /** A new path at each call. */
  file(name: string): string {
    return path.join(this.folder, `${++this.count}-${name}`);
  }
}
