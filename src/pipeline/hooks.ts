import { AsyncSeriesHook, SyncHook } from 'tapable';
import type { IrRoutine } from '../ir/code/routine';
import type { MachineFunction } from '../machine/function';
import type { Facts } from './facts';
import type { FileReport, RunReport } from './report';

/**
 * Both kinds have a name, blocks with edges and instructions, and a text. After `if (fn.isIr) return`,
 * the compiler knows that it is a machine function.
 */
export type AnyFunction = MachineFunction | IrRoutine;

export interface DecisionEvent {
  fn: AnyFunction;
  pass: string;
  decision: string;
  /** On IR, `fn` is the only one of the facts. */
  context: Partial<Omit<Facts, 'fn'>> & Readonly<Record<string, unknown>>;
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
    beforeFunction: new SyncHook<[{ fn: AnyFunction }]>(['event']),
    /** An analysis was computed; answers from the cache do not count. */
    afterAnalysis: new SyncHook<[{ fn: MachineFunction; analysis: string; result: unknown }]>(['event']),
    afterDecision: new SyncHook<[DecisionEvent]>(['event']),
    afterPass: new SyncHook<[{ fn: AnyFunction; pass: string; changed: boolean }]>(['event']),
    /** Only where LLVM runs. It costs a copy of the function after each of LLVM's passes, and must not edit it. */
    afterLlvmPass: new SyncHook<[{ fn: MachineFunction; pass: string; changed: boolean }]>(['event']),
    afterFile: new SyncHook<[FileReport]>(['file']),
    afterRun: new AsyncSeriesHook<[RunReport]>(['run']),
  };
}

export type Hooks = ReturnType<typeof createHooks>;
