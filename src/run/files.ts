import {
  closeSync,
  createReadStream,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { LIMITS } from '../mir/limits';
import { MirpipeError, messageOf } from '../support/errors';
import { Source } from '../support/source';
import { STANDARD_STREAM } from './jobs';

export async function readSource(file: string): Promise<Source> {
  return new Source(file === STANDARD_STREAM ? '<stdin>' : file, await readBytes(file));
}

export async function readBytes(file: string): Promise<Buffer> {
  try {
    const stats = file === STANDARD_STREAM ? undefined : statSync(file);
    if (stats?.isFile()) {
      checkSize(stats.size);
      return readFileSync(file);
    }
    // A pipe or a device has no size, and may have no end.
    const chunks = [];
    let size = 0;
    for await (const chunk of stats ? createReadStream(file) : process.stdin) {
      size += chunk.length;
      checkSize(size);
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  } catch (error) {
    throw new MirpipeError(`cannot read the file: ${reasonOf(error)}`);
  }
}

function checkSize(bytes: number): void {
  if (bytes > LIMITS.fileBytes) throw new Error(`it is over the limit of ${LIMITS.fileBytes / 2 ** 20} MiB`);
}

/** Replaces the file in one step, or leaves it alone if it already has these bytes. */
export async function writeOutput(file: string, bytes: Buffer): Promise<void> {
  try {
    if (file === STANDARD_STREAM) return await writeStandardOutput(bytes);
    const existing = statSync(file, { throwIfNoEntry: false });
    // Renaming over a device or a pipe would replace it.
    if (existing && !existing.isFile()) return writeFileSync(file, bytes);
    if (existing?.size === bytes.length && startsWith(file, bytes)) return;
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileAtomic.sync(file, bytes, { fsync: false });
  } catch (error) {
    throw new MirpipeError(`cannot write '${file}': ${reasonOf(error)}`);
  }
}

/** Reads piece by piece, which spares a second copy of a large file and stops at the first difference. */
function startsWith(file: string, bytes: Buffer): boolean {
  const piece = Buffer.allocUnsafe(1 << 16);
  const descriptor = openSync(file, 'r');
  try {
    for (let start = 0, length = 0; start < bytes.length; start += length) {
      length = readSync(descriptor, piece);
      if (length === 0 || !piece.subarray(0, length).equals(bytes.subarray(start, start + length)))
        return false;
    }
    return true;
  } finally {
    closeSync(descriptor);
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
