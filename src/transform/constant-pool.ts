import type { MachineFunction } from '../mir/function';
import { type Operand, valueOperand } from '../mir/operand';

/** The constant pool's entry for a value as IR spells it, such as `i32 7`. It is added if it is not there. */
export function pooledConstant({ header }: MachineFunction, value: string, alignment: number): Operand {
  const entries = header.records('constants');
  const known = entries.find((entry) => entry.value === value && Number(entry.alignment) >= alignment);
  if (known) return valueOperand('constant-pool', Number(known.id));
  const id = entries.reduce((next, entry) => Math.max(next, Number(entry.id) + 1), 0);
  header.setRecords('constants', [...entries, { id: String(id), value, alignment: String(alignment) }]);
  return valueOperand('constant-pool', id);
}
