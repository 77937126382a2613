import path from 'node:path';
import type { Jiti } from 'jiti';
import { cacheFolder } from '../support/cache-folder';
import { LocatedUsageError, SourceError } from '../support/errors';
import { Source } from '../support/source';

export const SCRIPT_EXTENSIONS = ['.ts', '.mts', '.cts', '.js', '.mjs', '.cjs'];

/**
 * In place of code that does not parse, jiti gives an assignment of the reason. It documents neither
 * that nor the names in the code that it writes, so package.json pins its exact version.
 */
const FAILURE = /^exports\.__JITI_ERROR__ = (.*)$/s;

/** It keeps transpiled code on disk, and loads Babel only for a file that has changed. */
export function createCompiler(): Jiti {
  const { createJiti } = require('jiti') as typeof import('jiti');
  return createJiti(path.resolve('mirpipe.config.ts'), {
    extensions: [...SCRIPT_EXTENSIONS, '.json'],
    fsCache: findCache(),
  });
}

/** Without a safe place for it, loading is only slower. */
function findCache(): string | false {
  try {
    return cacheFolder('scripts');
  } catch {
    return false;
  }
}

/** TypeScript or an ES module as the body of a CommonJS module, with every line where it was. */
export function transpile(compiler: Jiti, file: string, text: string, isAsync: boolean): string {
  const code = compiler.transform({
    source: text,
    filename: file,
    ts: /\.[cm]?ts$/.test(file),
    async: isAsync,
  });
  const failure = FAILURE.exec(code)?.[1];
  if (failure === undefined) return code;
  const { line, column, message } = JSON.parse(failure) as { line: number; column: number; message: string };
  const lines = text.split('\n').slice(0, Math.max(line, 1));
  const before = [...lines.slice(0, -1), lines[lines.length - 1].slice(0, column)].join('\n');
  const source = new Source(path.relative('', file), Buffer.from(text));
  throw new LocatedUsageError(new SourceError(source, Buffer.byteLength(before), message.trim()));
}

/** Loads Babel now, so that the first edit to a script need not wait for it. */
export function warmUpCompiler(): void {
  createCompiler().transform({ source: "import a from 'a'; export default (b: number) => a(b);", ts: true });
}
