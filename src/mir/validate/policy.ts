import type { FunctionDocument, MirFile } from '../file';
import type { TextFunction } from '../origin';

export interface ValidationSettings {
  readonly runsPasses: boolean;
  /** Whether the user asked for care over speed. */
  readonly isThorough: boolean;
}

/** Up to this size, checking the bodies takes a few milliseconds. Headers need a YAML parser, which is slower to load. */
const SMALL_BYTES = 32 * 1024;
/** Larger files come from `llc -simplify-mir`, not from a person. */
const HAND_WRITTEN_BYTES = 512 * 1024;

/** A check for the file's functions that spares what llc wrote; undefined if it would spare them all. */
export async function prepareValidation(
  file: MirFile,
  { runsPasses, isThorough }: ValidationSettings,
): Promise<((fn: TextFunction) => void) | undefined> {
  const size = file.source.bytes.length;
  const checksAll = (document: FunctionDocument) =>
    !runsPasses ||
    isThorough ||
    !document.hasEndMarker ||
    (!document.hasFullHeader && size <= HAND_WRITTEN_BYTES);
  if (size > SMALL_BYTES && !file.functions.some(checksAll)) return undefined;
  const { validateFunction } = await import('./function');
  return (fn) => {
    const checksFields = checksAll(fn.origin.document);
    if (checksFields || size <= SMALL_BYTES)
      validateFunction(fn, file, { isStrict: !runsPasses, checksFields });
  };
}
