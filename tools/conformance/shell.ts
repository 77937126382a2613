import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';

export const ROOT = path.resolve(__dirname, '../..');
export const MIRPIPE = path.join(ROOT, 'dist/cli.js');
/** Holds what LLVM's tools make, which does not depend on mirpipe. */
const CACHE = process.env.MIRPIPE_CORPUS ?? path.join(ROOT, '.cache/corpus');

type Word = string | number | readonly string[] | undefined;

/** A command line. The template's own spaces part its words. A value is never split, and a list gives several words. */
export function words(pieces: TemplateStringsArray, ...values: Word[]): string[] {
  const raw = pieces.map((piece) => piece.replace(/\s+/g, '\0'));
  const text = String.raw({ raw }, ...values.map((value) => [value].flat().join('\0')));
  return text.split('\0').filter(Boolean);
}

/** Returns standard output. Rejects, with the command and its standard error, if it fails. */
export async function execute([program, ...args]: readonly string[], timeoutSeconds = 900): Promise<string> {
  const options = { maxBuffer: 2 ** 28, timeout: timeoutSeconds * 1000, cwd: tmpdir() };
  return (await promisify(execFile)(program, args, options)).stdout;
}

/** Executes `words`, with no shell. */
export function sh(pieces: TemplateStringsArray, ...values: Word[]): Promise<string> {
  return execute(words(pieces, ...values));
}

export function hashOf(content: string | Buffer, length = 8): string {
  return createHash('sha1').update(content).digest('hex').slice(0, length);
}

const building = new Map<string, Promise<string>>();

/** The path of a file in the cache, which `build` writes if it is not there yet. */
export function cached(name: string, build: (output: string) => Promise<unknown>): Promise<string> {
  const file = path.join(CACHE, name);
  const create = async () => {
    if (existsSync(file)) return file;
    mkdirSync(path.dirname(file), { recursive: true });
    const partial = path.join(path.dirname(file), `partial-${process.pid}-${path.basename(file)}`);
    await build(partial);
    renameSync(partial, file);
    return file;
  };
  const result = building.get(file) ?? create();
  building.set(file, result);
  return result;
}

export async function withTemporaryFolder<Result>(
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  const folder = mkdtempSync(path.join(tmpdir(), 'mirpipe-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export async function inParallel<Item>(
  items: readonly Item[],
  workers: number,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  const queue = items.values();
  const drain = async () => {
    for (const item of queue) await work(item);
  };
  await Promise.all(Array.from({ length: workers }, drain));
}
