import path from 'node:path';

/** dist/ when built, and src/ in tests. */
const OWN_CODE = path.dirname(__dirname) + path.sep;
const FRAME = /^\s+at (?:[^(\n]*\()?(?:file:\/\/)?((?:\/|[A-Z]:\\)[^\n]*):(\d+):\d+\)?$/gm;

/** A line such as "at plugin.ts:12", for the innermost place in the user's code that an exception came through. */
export function whereThrown(error: unknown): string {
  const frames = [...String((error as Error | undefined)?.stack).matchAll(FRAME)];
  const frame = frames.find(
    ([, file]) => !file.startsWith(OWN_CODE) && !/node_modules.(tapable|jiti)/.test(file),
  );
  return frame ? `\n    at ${path.relative('', frame[1])}:${frame[2]}` : '';
}
