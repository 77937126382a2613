import type { MachineFunction } from '../machine/function';
import type { FunctionDocument, MirFile } from '../mir/file';
import { checkFunction } from './function';
import { type DifferenceSide, locateSides } from './report';
import type { Counterexample, Pair } from './verdict';

/** One function's verdict. A difference has its two sides, unless the function is missing. */
export interface FunctionCheck extends Partial<Pair<DifferenceSide>> {
  readonly name: string;
  readonly verdict: 'same' | 'differs' | 'unchecked';
  /** Absent for `same`. */
  readonly reason?: string;
  /** For a difference that running both functions has shown. */
  readonly counterexample?: Counterexample;
}

export interface ReadableFile {
  readonly file: MirFile;
  read(document: FunctionDocument): MachineFunction;
}

/** A verdict for each function of either file: first those of `before`, in its order. */
export function checkFiles({ before, after }: Pair<ReadableFile>): FunctionCheck[] {
  const unmatched = new Map(after.file.functions.map((document) => [document.name, document]));
  const results = before.file.functions.map((document): FunctionCheck => {
    const { name } = document;
    const counterpart = unmatched.get(name);
    unmatched.delete(name);
    // Read first, so that a malformed function is an error whatever it is compared with.
    const fn = before.read(document);
    if (!counterpart)
      return { name, verdict: 'differs', reason: `it is missing from ${after.file.source.path}` };
    const other = after.read(counterpart);
    if (
      fn.target.subtarget.triple === other.target.subtarget.triple &&
      bytesOf(document).equals(bytesOf(counterpart))
    )
      return { name, verdict: 'same' };
    const verdict = checkFunction(fn, other);
    return verdict.verdict === 'differs'
      ? { name, ...verdict, ...locateSides(verdict) }
      : { name, ...verdict };
  });
  for (const document of unmatched.values()) {
    after.read(document);
    results.push({
      name: document.name,
      verdict: 'unchecked',
      reason: `it is not in ${before.file.source.path}`,
    });
  }
  return results;
}

function bytesOf({ source, start, end }: FunctionDocument): Buffer {
  return source.bytes.subarray(start, end);
}
