// llc empties its output when it starts, and writes the IR and then each function some time later.
// A file cut at any of those points may well parse, so it is judged by what it lacks.

export interface Completeness {
  readonly isEmpty: boolean;
  readonly hasEndMarker: boolean;
  /** How many more functions the IR defines than the file has machine functions. */
  readonly missing: number;
}

export function measureCompleteness(bytes: Buffer): Completeness {
  return {
    isEmpty: bytes.length === 0,
    hasEndMarker: /\n\.\.\.\s*$/.test(bytes.toString('latin1', Math.max(0, bytes.length - 64))),
    missing: Math.max(0, count(bytes, '\n  define ') - count(bytes, '\nname:')),
  };
}

/**
 * Compares a file with its last good version, since a hand-written one may always lack something.
 * A `doubtful` file may be what its author meant, and one that is `cut off` is not.
 */
export function judge(now: Completeness, last: Completeness | undefined): 'whole' | 'doubtful' | 'cut off' {
  const lostMarker = !now.hasEndMarker && (last?.hasEndMarker ?? true);
  const lostFunctions = now.missing > (last?.missing ?? 0);
  if (last && !last.isEmpty && (now.isEmpty || (lostMarker && lostFunctions))) return 'cut off';
  return lostMarker || lostFunctions ? 'doubtful' : 'whole';
}

function count(bytes: Buffer, text: string): number {
  let total = 0;
  for (let at = bytes.indexOf(text); at >= 0; at = bytes.indexOf(text, at + 1)) total++;
  return total;
}
