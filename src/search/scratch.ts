import path from 'node:path';
import { Workspace } from '../llvm/workspace';

/** The folder for a search's temporary files. */
export class Scratch extends Workspace {
  constructor() {
    super('tune', undefined);
  }

  /** A new path at each call. */
  folderForSnapshots(): string {
    return this.file('snapshots');
  }

  /** A new path for an input's object. It is alone in its folder, and named after the input. */
  objectFor(input: string): string {
    return path.join(this.file('object'), `${path.parse(input).name}.o`);
  }
}
