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

function withStoredBytecode(filename: string): Script | undefined {
  const stored = filename + CACHE_SUFFIX;
  return existsSync(stored) ? compileChunk(filename, readFileSync(stored)) : undefined;
}

/** Makes `require` take the files that `scriptFor` knows from it, by default those with stored bytecode. */
export function useCodeCache(scriptFor = withStoredBytecode, { extensions } = require): void {
  const load = extensions['.js'];
  extensions['.js'] = (module, filename) => {
    const chunk = scriptFor(filename)?.runInThisContext();
    if (chunk) chunk(module.exports, createRequire(filename), module, filename, path.dirname(filename));
    else load(module, filename);
  };
}
