// Compiling the bundle takes longer than a small run does. The build therefore stores V8's
// bytecode beside each chunk; another version of Node rejects it, and compiles as usual.

import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { Script } from 'node:vm';

export const CACHE_SUFFIX = '.bytecode';

export function compileChunk(filename: string, cachedData?: Buffer): Script {
  const code = readFileSync(filename, 'utf8');
  return new Script(`(function (exports, require, module, __filename, __dirname) {${code}\n})`, {
    filename,
    cachedData,
  });
}

/** Makes `require` use the stored bytecode from here on. */
export function useCodeCache(): void {
  const load = require.extensions['.js'];
  require.extensions['.js'] = (module, filename) => {
    if (!existsSync(filename + CACHE_SUFFIX)) return load(module, filename);
    const chunk = compileChunk(filename, readFileSync(filename + CACHE_SUFFIX)).runInThisContext();
    chunk(module.exports, createRequire(filename), module, filename, path.dirname(filename));
  };
}
