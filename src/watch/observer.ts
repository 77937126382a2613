import path from 'node:path';
import type { FSWatcher } from 'chokidar';
import { isWithin } from '../run/plan';

/** Files and folders to follow, and a folder among them to leave out. Paths are absolute. */
export interface Places {
  readonly paths: readonly string[];
  readonly except: string | undefined;
}

/** Tells of changes to a set of places, which may itself change. */
export class Observer {
  private watcher: FSWatcher | undefined;
  private followed = '';

  constructor(
    /** `isEdit` is false for a path that came or went. */
    private readonly onEvent: (file: string, isEdit: boolean) => void,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Resolves, once they are followed, with whether these are other places than before. */
  async follow(places: Places): Promise<boolean> {
    const key = JSON.stringify(places);
    if (key === this.followed) return false;
    const { watch } = await import('chokidar');
    const watcher = watch([...places.paths], {
      ignoreInitial: true,
      ignored: (file) => isIgnored(file, places),
    })
      .on('all', (event, file) => this.onEvent(path.resolve(file), event === 'change'))
      .on('error', this.onError);
    await new Promise<void>((resolve) => watcher.once('ready', resolve));
    // The old watcher lasts until the new one is ready, so that no change falls between them.
    await this.close();
    this.watcher = watcher;
    this.followed = key;
    return true;
  }

  async close(): Promise<void> {
    await this.watcher?.close();
  }
}

/** Whatever is followed by name is never ignored, nor are the folders that lead to it. */
function isIgnored(file: string, { paths, except }: Places): boolean {
  const isUnwanted = ['node_modules', '.git'].includes(path.basename(file)) || path.resolve(file) === except;
  return isUnwanted && !paths.some((followed) => isWithin(file, followed));
}
