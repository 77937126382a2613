import { existsSync } from 'node:fs';
import path from 'node:path';

/** A file whose name only looks like a glob is not one. */
export function isGlob(pattern: string): boolean {
  return /[*?[{(]|^!/.test(pattern) && !existsSync(pattern);
}

/** The folder before a glob's first wildcard. */
export function baseOfGlob(glob: string): string {
  return path.dirname(glob.replace(/(?<!\\)[*?[{(].*/s, '*')).replace(/\\([^\w\s])/g, '$1');
}

/** A path or a glob, taken to be relative to a folder whose own name is never a glob. */
export function patternIn(folder: string, pattern: string): string {
  if (pattern === '-' || path.isAbsolute(pattern)) return pattern;
  const joined = path.join(folder, pattern);
  if (folder === '' || !isGlob(pattern) || existsSync(joined)) return joined;
  const { escapePath } = require('tinyglobby') as typeof import('tinyglobby');
  return path.join(escapePath(folder), pattern);
}
