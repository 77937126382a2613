// What the reporter puts in the page, and the page reads.

import type { BlockListing, PassReport } from 'mirpipe';

export interface PageIndex {
  readonly files: readonly { readonly input: string; readonly error: string | undefined }[];
  readonly functions: readonly FunctionEntry[];
  readonly statistics: Readonly<Record<string, Readonly<Record<string, string>>>>;
}

export interface FunctionEntry {
  readonly name: string;
  /** An index into `files`. */
  readonly file: number;
  readonly changedBy: readonly string[];
  readonly applied: number;
  readonly overruled: number;
}

/** Each function's is compressed on its own, so that opening the page decodes just one. */
export interface FunctionData {
  /** The different lines of all the listings. */
  readonly texts: readonly string[];
  readonly listings: readonly (readonly PackedBlock[])[];
  readonly passes: readonly PackedPass[];
}

export type PackedInstr = readonly [id: number, text: number, copyOf?: number];

export interface PackedBlock extends Omit<BlockListing, 'instrs'> {
  readonly instrs: readonly PackedInstr[];
}

export interface PackedPass extends Omit<PassReport, 'snapshots' | 'listings'> {
  /** The listing after the pass. The first listing is the input. */
  readonly listing: number;
}
