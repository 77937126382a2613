import type { MachineFunction, PhysicalRegister } from 'mirpipe';

/** The text of one entry of `machineFunctionInfo`, found by a search: a YAML parser is slow to load. */
export function infoEntry(fn: MachineFunction, key: string): string | undefined {
  const entry = new RegExp(`^[^#\\n]*?\\b${key}:\\s*(\\[[^\\]]*\\]|(?:-\\s.*\\s*)+|[^,}\\n#]*)`, 'm');
  return entry.exec(fn.header.text('machineFunctionInfo'))?.[1];
}

/** The physical registers that an entry names. */
export function infoRegisters(fn: MachineFunction, key: string): PhysicalRegister[] {
  const names = infoEntry(fn, key)?.match(/(?<=\$)\w+/g) ?? [];
  return names.flatMap((name) => fn.target.tables.findRegister(name) ?? []);
}
