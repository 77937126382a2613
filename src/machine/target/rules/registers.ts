import type { MachineFunction } from '../../function';
import type { PhysicalRegister } from '../registers';

export interface RegisterRules {
  /** The registers that the allocator must leave alone. List sub- and super-registers too. */
  reserved(fn: MachineFunction): Iterable<PhysicalRegister>;
  /** A test for further reserved registers, where there are too many to list. */
  reservedTest(fn: MachineFunction): ((reg: PhysicalRegister) => boolean) | undefined;
  /** The reserved registers that may hold the program's global variables, each by its widest name. */
  globals(fn: MachineFunction): readonly PhysicalRegister[];
  /** The registers that `fn` must preserve for its caller. */
  calleeSaved(fn: MachineFunction): readonly PhysicalRegister[];
  /** The size of a pressure set, before reserved registers are taken off. */
  pressureLimit(fn: MachineFunction, set: number): number;
}

/** What `-ffixed-x20` and the like set aside, through a feature such as `reserve-x20`. */
function reservedByUser({ target: { subtarget, tables } }: MachineFunction): PhysicalRegister[] {
  return subtarget.reservedNames.flatMap((name) => tables.findRegister(name) ?? []);
}

export const tableRegisterRules: RegisterRules = {
  reserved: ({ target: { tables } }) => tables.registerList(tables.mode.reserved),
  reservedTest: () => undefined,
  globals: reservedByUser,
  calleeSaved: ({ target: { tables } }) => tables.registerList(tables.mode.calleeSaved),
  pressureLimit: ({ target: { tables } }, set) => tables.numbers(tables.mode.pressureLimits)[set],
};
