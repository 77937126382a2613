import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { MirpipeError, messageOf } from '../support/errors';
import { Source } from '../support/source';
import { STANDARD_STREAM } from './jobs';

export async function readSource(file: string): Promise<Source> {
  return new Source(file === STANDARD_STREAM ? '<stdin>' : file, await readBytes(file));
}

export async function readBytes(file: string): Promise<Buffer> {
  try {
    if (file !== STANDARD_STREAM) return readFileSync(file);
    const { buffer } = await import('node:stream/consumers');
    return await buffer(process.stdin);
  } catch (error) {
    throw new MirpipeError(`cannot read the file: ${reasonOf(error)}`);
  }
}

/** Replaces the file in one step, or leaves it alone if it already has these bytes. */
export async function writeOutput(file: string, bytes: Buffer): Promise<void> {
  try {
    if (file === STANDARD_STREAM) return await writeStandardOutput(bytes);
    const existing = statSync(file, { throwIfNoEntry: false });
    // Renaming over a device or a pipe would replace it.
    if (existing && !existing.isFile()) return writeFileSync(file, bytes);
    if (existing?.size === bytes.length && readFileSync(file).equals(bytes)) return;
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileAtomic.sync(file, bytes, { fsync: false });
  } catch (error) {
    throw new MirpipeError(`cannot write '${file}': ${reasonOf(error)}`);
  }
}

function writeStandardOutput(bytes: Buffer): Promise<void> {
  return new Promise((resolve, reject) => {
    // A reader such as `head` may stop early, which is no failure.
    const finish = (error?: NodeJS.ErrnoException | null) =>
      error && error.code !== 'EPIPE' ? reject(error) : resolve();
    process.stdout.once('error', finish).write(bytes, finish);
  });
}

/** Node's message, without the error code and the system call around it. */
function reasonOf(error: unknown): string {
  return messageOf(error).replace(/^E[A-Z]+: ([^,]*),.*/s, '$1');
}
