import type { MachineFunction } from '../machine/function';
import { type Operand, valueOperand } from '../machine/operand';

/** The constant pool's entry for a value as IR spells it, such as `i32 7`. It is added if it is not there. */
export function pooledConstant(fn: MachineFunction, value: string, alignment: number): Operand {
  const { constants } = fn;
  const known = constants.find((constant) => constant.value === value && constant.alignment >= alignment);
  const id = known?.id ?? constants.reduce((next, constant) => Math.max(next, constant.id + 1), 0);
  if (!known) fn.setParts({ constants: [...constants, { id, value, alignment, isTargetSpecific: false }] });
  return valueOperand('constant-pool', id);
}
