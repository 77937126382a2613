import {
  closeSync,
  createReadStream,
  fchmodSync,
  fchownSync,
  fstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
  writevSync,
} from 'node:fs';
import path from 'node:path';
import { LIMITS } from '../mir/limits';
import { MirpipeError, reasonOf } from '../support/errors';
import { followLinks, STANDARD_STREAM } from '../support/links';
import { Source } from '../support/source';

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
export async function writeOutput(file: string, content: Buffer | readonly Buffer[]): Promise<void> {
  const chunks = Buffer.isBuffer(content) ? [content] : content;
  try {
    const place = file === STANDARD_STREAM ? 1 : followLinks(file);
    if (typeof place === 'number') return await writeDescriptor(place, file, Buffer.concat(chunks));
    const existing = statSync(file, { throwIfNoEntry: false });
    // Renaming over a device or a pipe would replace it.
    if (existing && !existing.isFile()) return writeFileSync(file, Buffer.concat(chunks));
    if (existing?.size === sizeOf(chunks) && startsWith(file, chunks)) return;
    if (!existing) mkdirSync(path.dirname(place), { recursive: true });
    replace(place, chunks, existing);
  } catch (error) {
    throw new MirpipeError(`cannot write '${file}': ${reasonOf(error)}`);
  }
}

/** Libraries for this want the whole content in one piece, which would double the memory of a run. */
function replace(file: string, chunks: readonly Buffer[], existing: Stats | undefined): void {
  const temporary = path.join(path.dirname(file), `.mirpipe-${Math.random().toString(36).slice(2)}`);
  const descriptor = openSync(temporary, 'wx', existing?.mode);
  try {
    try {
      if (existing) fchmodSync(descriptor, existing.mode);
      if (existing && process.getuid?.() === 0) fchownSync(descriptor, existing.uid, existing.gid);
      const written = chunks.length > 0 ? writevSync(descriptor, chunks) : 0;
      // A write that fails half way reports no error. Going on with the rest does.
      if (written < sizeOf(chunks)) writeFileSync(descriptor, Buffer.concat(chunks).subarray(written));
    } finally {
      closeSync(descriptor);
    }
    renameSync(temporary, file);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

function sizeOf(chunks: readonly Buffer[]): number {
  return chunks.reduce((size, chunk) => size + chunk.length, 0);
}

/** Reads piece by piece, which avoids a second copy of a large file and stops at the first difference. */
function startsWith(file: string, chunks: readonly Buffer[]): boolean {
  const piece = Buffer.allocUnsafe(1 << 18);
  const descriptor = openSync(file, 'r');
  let [start, end] = [0, 0];
  try {
    for (const chunk of chunks) {
      for (let at = 0; at < chunk.length; ) {
        if (start === end) [start, end] = [0, readSync(descriptor, piece)];
        const length = Math.min(end - start, chunk.length - at);
        if (length === 0 || piece.compare(chunk, at, at + length, start, start + length) !== 0) return false;
        start += length;
        at += length;
      }
    }
    return true;
  } finally {
    closeSync(descriptor);
  }
}

/** Whoever opened it may have written before, and may write after. Opening a file again would lose their position. */
async function writeDescriptor(descriptor: number, name: string, bytes: Buffer): Promise<void> {
  if (descriptor === 1) return writeStream(process.stdout, bytes);
  if (descriptor === 2) return writeStream(process.stderr, bytes);
  writeFileSync(fstatSync(descriptor).isFile() ? descriptor : name, bytes);
}

function writeStream(stream: NodeJS.WriteStream, bytes: Buffer): Promise<void> {
  return new Promise((resolve, reject) => {
    // A reader such as `head` may stop early, which is no failure.
    const finish = (error?: NodeJS.ErrnoException | null) =>
      error && error.code !== 'EPIPE' ? reject(error) : resolve();
    stream.once('error', finish).write(bytes, finish);
  });
}
