import type { MachineFunction } from 'mirpipe';

export const is64Bit = (fn: MachineFunction) => fn.target.tables.mode.name === 'x86-64';

export function isWin64(fn: MachineFunction): boolean {
  const { isWindows, triple } = fn.target.subtarget;
  return is64Bit(fn) && (isWindows || triple.includes('-uefi'));
}
