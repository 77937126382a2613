export type * from './passes/gvn-sink';
export type * from './passes/machine-cp';
export type * from './passes/machine-sink';
export type * from './passes/postra-machine-sink';
export type * from './passes/rdf-copy';
export type * from './passes/shrink-wrap';
export type * from './passes/si-skip-branches';
export type * from './passes/tail-duplication';
