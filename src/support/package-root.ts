import path from 'node:path';

/** The path of a file that ships with mirpipe. */
export function packagePath(...parts: string[]): string {
  return path.resolve(path.dirname(require.resolve('mirpipe/package.json')), ...parts);
}
