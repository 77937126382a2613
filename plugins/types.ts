export type * from './passes/machine-sink';
