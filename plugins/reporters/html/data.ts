// What the reporter puts in the page, and the page reads.

import type { PassReport } from 'mirpipe';
import type { PassChanges } from '../changes';

export interface PageIndex {
  readonly files: readonly { readonly input: string; readonly error: string | undefined }[];
  readonly functions: readonly FunctionEntry[];
  readonly statistics: Readonly<Record<string, Readonly<Record<string, string>>>>;
}

export interface FunctionEntry {
  readonly name: string;
  readonly demangled?: string;
  /** An index into `files`. */
  readonly file: number;
  readonly changedBy: readonly string[];
  readonly applied: number;
  readonly overruled: number;
  /** Whether a check failed, or another compiler made something else of it. */
  readonly differs: boolean;
}

/** Each function's is compressed on its own, so that opening the page decodes just one. */
export interface FunctionData {
  readonly isTrace: boolean;
  readonly passes: readonly PackedPass[];
  /** The program's text, by `file:line`. */
  readonly lines: Readonly<Record<string, string>>;
  readonly divergence?: { readonly pass: string; readonly summary: string; readonly diff: string };
}

export interface PackedPass extends Omit<PassReport, 'snapshots' | 'listings' | 'decisions'>, PassChanges {}
