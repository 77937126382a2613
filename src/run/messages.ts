// What the main thread and its workers say to each other.

import type { Config } from '../config/config';
import type { PluginAddress } from '../config/origin';
import type { FunctionReport } from '../pipeline/report';

/** All that a worker needs to open the same session. */
export interface Setup {
  readonly config: Omit<Config, 'plugins' | 'origin'>;
  readonly plugins: readonly PluginAddress[];
}

/** A file whose functions any thread may take. Both arrays are shared memory. */
export interface Offer {
  readonly id: number;
  readonly path: string;
  readonly bytes: Uint8Array;
  /** The index of the first function that no thread has taken. */
  readonly next: Int32Array;
}

/** The functions that a worker has finished. It leaves out any that failed. */
export interface Delivery {
  readonly id: number;
  /** How many it took. */
  readonly taken: number;
  /** `bytes` is absent for a function that is as it was. */
  readonly results: { index: number; report: FunctionReport; bytes: Uint8Array | undefined }[];
  /** The files that plugins have imported, which may have grown with this work. */
  readonly scripts: readonly string[];
}

export function takeNext({ next }: Offer): number {
  return Atomics.add(next, 0, 1);
}

export function asBuffer({ buffer, byteOffset, byteLength }: Uint8Array): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}
