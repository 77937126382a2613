import { AsyncSeriesHook, SyncHook } from 'tapable';
import type { MachineFunction } from '../mir/function';
import type { Facts } from './facts';
import type { FileReport, RunReport } from './report';

export interface DecisionEvent {
  fn: MachineFunction;
  pass: string;
  decision: string;
  context: Facts & Readonly<Record<string, unknown>>;
  /** The pass's own verdict. */
  proposed: unknown;
  verdict: unknown;
  /** The last plugin to change the verdict, if it ended up different. */
  overruledBy: string | undefined;
}

/** In the order in which they fire. */
export function createHooks() {
  return {
    beforeRun: new AsyncSeriesHook<[{ inputs: readonly string[] }]>(['event']),
    beforeFile: new SyncHook<[{ input: string }]>(['event']),
    beforeFunction: new SyncHook<[{ fn: MachineFunction }]>(['event']),
    /** An analysis was computed; answers from the cache do not count. */
    afterAnalysis: new SyncHook<[{ fn: MachineFunction; analysis: string; result: unknown }]>(['event']),
    afterDecision: new SyncHook<[DecisionEvent]>(['event']),
    afterPass: new SyncHook<[{ fn: MachineFunction; pass: string; changed: boolean }]>(['event']),
    afterFile: new SyncHook<[FileReport]>(['file']),
    afterRun: new AsyncSeriesHook<[RunReport]>(['run']),
  };
}

export type Hooks = ReturnType<typeof createHooks>;
