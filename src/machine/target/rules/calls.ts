import type { Code } from '../../code';
import type { MachineFunction } from '../../function';
import type { Operand } from '../../operand';

/** How C passes integers and pointers in registers. Registers and classes go by their names in MIR. */
export interface CallingConvention {
  readonly argumentRegisters: readonly string[];
  readonly resultRegister: string;
  /** The class of a whole argument, and then those of any narrower ones, which go in a part of the register. */
  readonly classes: readonly string[];
  /** Each of these two defines `%value`, and changes no flags. The global is in the same executable or library. */
  constant(value: bigint): Code;
  address(global: string): Code;
  /** The call and the two instructions that bracket it. `operands` are the implicit ones for arguments and result. */
  sequence(callee: string, operands: readonly Operand[]): [setup: Code, call: Code, destroy: Code];
}

export interface CallRules {
  /** The name of the register that holds the condition flags, if the target has one. */
  readonly flagsRegister: string | undefined;
  /** Undefined if passes cannot add calls. */
  convention(fn: MachineFunction): CallingConvention | undefined;
}

export const noCallRules: CallRules = { flagsRegister: undefined, convention: () => undefined };
