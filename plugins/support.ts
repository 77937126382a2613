// General-purpose helpers, which know nothing of MIR and so are no part of the public API.
// biome-ignore-all lint/style/noRestrictedImports: the one way from the built-in plugins into src

export { BitSet } from '../src/support/bit-set';
export { getOrCreate, groupBy } from '../src/support/collections';
export { Random } from '../src/support/random';
export { plural, withoutControls } from '../src/support/words';
