// Compiling the bundle takes longer than a small run does. The build therefore stores V8's
// bytecode beside each chunk; another version of Node rejects it, and compiles as usual.

import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { Script } from 'node:vm';

export const CACHE_SUFFIX = '.bytecode';
const SEPARATOR = Buffer.of(0);

/** V8 stores a script's name with its bytecode, so the name says nothing of where the package was built. */
function compileChunk(file: string, source: Buffer, cachedData?: Buffer): Script {
  return new Script(`(function (exports, require, module, __filename, __dirname) {${source}\n})`, {
    filename: `mirpipe:${path.basename(file)}`,
    cachedData,
  });
}

/**
 * V8 checks only the length of the source, so the cache starts with a copy of it. Comparing that is
 * quicker than loading a hash function. `beforeSaving` is called once the chunk is compiled.
 */
export function createCache(file: string, beforeSaving: () => void): Buffer {
  const source = readFileSync(file);
  const script = compileChunk(file, source);
  beforeSaving();
  return Buffer.concat([source, SEPARATOR, script.createCachedData()]);
}

/** Makes `require` use the stored bytecode from here on. */
export function useCodeCache(): void {
  const load = require.extensions['.js'];
  require.extensions['.js'] = (module, filename) => {
    if (!existsSync(filename + CACHE_SUFFIX)) return load(module, filename);
    const source = readFileSync(filename);
    const cache = readFileSync(filename + CACHE_SUFFIX);
    const isCurrent =
      cache[source.length] === SEPARATOR[0] && source.equals(cache.subarray(0, source.length));
    const bytecode = isCurrent ? cache.subarray(source.length + SEPARATOR.length) : undefined;
    const chunk = compileChunk(filename, source, bytecode).runInThisContext();
    chunk(module.exports, createRequire(filename), module, filename, path.dirname(filename));
  };
}
