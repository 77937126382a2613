import type { Instr } from './instr';

/** Instructions that are written as MIR and are yet to be made. The `mir` tag gives one. */
export interface Code {
  /** @internal The template's text, and what stands in the holes between its pieces. */
  readonly pieces: readonly string[];
  /** @internal */
  readonly values: readonly unknown[];
  /** Passes call `instr.replaceWith`. */
  replace(instr: Instr): Instr[];
}
