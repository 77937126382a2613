import { mkdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { MirpipeError, reasonOf } from './errors';

const WRITABLE_BY_GROUP = 0o020;
const WRITABLE_BY_ALL = 0o002;
const STICKY = 0o1000;

/** Makes a folder in the user's own cache. Code is run from there, so it throws if others could put any in. */
export function cacheFolder(name: string): string {
  const { XDG_CACHE_HOME = '' } = process.env;
  try {
    const base = path.isAbsolute(XDG_CACHE_HOME) ? XDG_CACHE_HOME : path.join(homedir(), '.cache');
    const wanted = path.join(base, 'mirpipe', name);
    mkdirSync(wanted, { recursive: true, mode: 0o700 });
    const folder = realpathSync.native(wanted);
    for (let at = folder, depth = 0; at !== path.dirname(at); at = path.dirname(at), depth++)
      if (isOpenToOthers(at, depth < 2)) throw new Error(`other users can write to '${at}'`);
    return folder;
  } catch (error) {
    throw new MirpipeError(`cannot use the cache folder: ${reasonOf(error)}; set XDG_CACHE_HOME to another`);
  }
}

/** Above mirpipe's own folders, it is enough that a stranger cannot put another in their place. */
function isOpenToOthers(folder: string, isOwn: boolean): boolean {
  // Windows has neither owners nor modes of this kind.
  if (!process.getuid) return false;
  const { uid, mode } = statSync(folder);
  if (uid !== process.getuid() && uid !== 0) return true;
  if (isOwn) return (mode & (WRITABLE_BY_GROUP | WRITABLE_BY_ALL)) !== 0;
  return (mode & WRITABLE_BY_ALL) !== 0 && (mode & STICKY) === 0;
}
