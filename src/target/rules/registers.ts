import type { MachineFunction } from '../../mir/function';
import type { PhysicalRegister } from '../registers';

export interface RegisterRules {
  /** The registers that the allocator must leave alone. List sub- and super-registers too. */
  reserved(fn: MachineFunction): Iterable<PhysicalRegister>;
  /** A test for further reserved registers, where there are too many to list. */
  reservedTest(fn: MachineFunction): ((reg: PhysicalRegister) => boolean) | undefined;
  /** The registers that `fn` must preserve for its caller. */
  calleeSaved(fn: MachineFunction): readonly PhysicalRegister[];
  /** The size of a pressure set, before reserved registers are taken off. */
  pressureLimit(fn: MachineFunction, set: number): number;
}

export const tableRegisterRules: RegisterRules = {
  reserved: ({ target: { tables } }) => tables.registerList(tables.mode.reserved),
  reservedTest: () => undefined,
  calleeSaved: ({ target: { tables } }) => tables.registerList(tables.mode.calleeSaved),
  pressureLimit: ({ target: { tables } }, set) => tables.numbers(tables.mode.pressureLimits)[set],
};
