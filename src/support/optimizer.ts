// Node 20 has one optimizing compiler, tuned for programs that run for minutes. In a run of a second
// it uses as much processor time as the work itself, mostly on inlining into code that is hardly hot.

import type { Source } from './source';

const SHORT_RUN_FLAGS = [
  '--interrupt-budget=250000',
  // Not the limit for one function: V8 aborts if that changes while it is optimizing on another thread.
  '--max-inlined-bytecode-size-cumulative=100',
  '--no-turbo-inline-array-builtins',
  '--no-turbo-loop-peeling',
];
/** With less input than this, little gets hot enough to be optimized. */
const MIN_BYTES = 1 << 19;

let mayTune = false;
let bytesSeen = 0;

/** The flags are the whole process's, so only the command line may allow them. Other versions of V8 name them differently. */
export function allowOptimizerTuning(): void {
  mayTune = process.versions.node.startsWith('20.');
}

/** Call as late as possible: once a flag changes, V8 rejects stored bytecode, Node's own included. */
export function tuneOptimizerFor(source: Source): void {
  bytesSeen += source.bytes.length;
  if (bytesSeen >= MIN_BYTES) tuneOptimizer();
}

/** For work whose size is not known beforehand. */
export function tuneOptimizer(): void {
  if (!mayTune) return;
  mayTune = false;
  (require('node:v8') as typeof import('node:v8')).setFlagsFromString(SHORT_RUN_FLAGS.join(' '));
}
