import type { MachineFunction, PhysicalRegister } from 'mirpipe';

/** The physical registers that an entry of the function's target information names. */
export function infoRegisters({ targetInfo, target }: MachineFunction, key: string): PhysicalRegister[] {
  const names = String(targetInfo[key] ?? '').match(/(?<=\$)\w+/g) ?? [];
  return names.flatMap((name) => target.tables.findRegister(name) ?? []);
}
