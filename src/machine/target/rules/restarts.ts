import type { MachineFunction } from '../../function';

/** Where llc would pick a function up again, if it were restarted on its MIR. */
export interface Restart {
  /** Whether llc had laid out the frame before it printed the function. */
  readonly isFramed: boolean;
  /** Whether llc's own `prologepilog` is still to run. */
  readonly leavesFrameToLlc: boolean;
}

/** Something that llc knows about a function, needs later, and leaves out of MIR. */
export interface LostState<Subject = MachineFunction> {
  /** Completes "llc cannot safely restart on the function, because ...". */
  readonly reason: string;
  /** Every `run` asks this of every function, so it should look at the frame or the attributes before the code. */
  isIn(fn: Subject, restart: Restart): boolean | undefined;
}

export interface RestartRules {
  /** For the warnings of `run`. They do not concern `compile` or `exec`, which never restart LLVM. */
  readonly lostState: readonly LostState[];
}

export const noRestartRules: RestartRules = { lostState: [] };
