import type { MachineFunction } from '../machine/function';
import { type Operand, valueOperand } from '../machine/operand';

/** An entry as llc or mirpipe writes it. One spelt otherwise is only not shared. */
const ENTRY = /^ *- (?:\{ )?id: +(\d+),?\s+value: +'?([^'\n,]+)'?,?\s+alignment: +(\d+)/gm;

/** The constant pool's entry for a value as IR spells it, such as `i32 7`. It is added if it is not there. */
export function pooledConstant({ header }: MachineFunction, value: string, alignment: number): Operand {
  for (const [, id, known, knownAlignment] of header.text('constants').matchAll(ENTRY))
    if (known === value && Number(knownAlignment) >= alignment)
      return valueOperand('constant-pool', Number(id));
  const id = header.nextId('constants');
  header.addRecords('constants', [{ id: String(id), value, alignment: String(alignment) }]);
  return valueOperand('constant-pool', id);
}
