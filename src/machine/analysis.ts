import type { MachineFunction } from './function';

/** A fact about a function, computed when `fn.get` first asks and kept until an edit outdates it. */
export interface Analysis<Result> {
  readonly name: string;
  /**
   * Which edits outdate the result: any at all, only those to blocks and edges, or none.
   * A result that outlives edits must not hold facts that they change.
   */
  readonly dependsOn: 'instructions' | 'control-flow' | 'nothing';
  compute(fn: MachineFunction): Result;
}

export function defineAnalysis<Result>(analysis: Analysis<Result>): Analysis<Result> {
  return analysis;
}
