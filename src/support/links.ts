import { existsSync, lstatSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';

/** Stands for standard input or output. */
export const STANDARD_STREAM = '-';

/** As many as Linux follows. */
const MAX_LINKS = 40;
const DESCRIPTOR = new RegExp(`^/(?:dev|proc/${process.pid}(?:/task/\\d+)?)/fd/(\\d+)$`);

/** Where writing to a path leads: a file, which need not exist, or an open descriptor, as for `/dev/stdout`. */
export function followLinks(file: string): string | number {
  let current = file;
  for (let links = 0; links <= MAX_LINKS; links++) {
    if (!existsSync(path.dirname(current))) return path.resolve(current);
    const folder = realpathSync.native(path.dirname(current));
    current = path.join(folder, path.basename(current));
    const descriptor = DESCRIPTOR.exec(current)?.[1];
    if (descriptor !== undefined) return Number(descriptor);
    if (!isLink(current)) return current;
    const target = readlinkSync(current);
    // Joining them would cancel a `..` against a name that may be a link.
    current = path.isAbsolute(target) ? target : folder + path.sep + target;
  }
  // Using it reports the loop.
  return path.resolve(file);
}

function isLink(file: string): boolean {
  try {
    return lstatSync(file).isSymbolicLink();
  } catch {
    return false;
  }
}

/** The same for two paths to one file. */
export function identity(file: string): string {
  const place = file === STANDARD_STREAM ? file : followLinks(file);
  if (typeof place === 'string') return place;
  return existsSync(file) && statSync(file).isFile() ? realpathSync(file) : `/dev/fd/${place}`;
}
