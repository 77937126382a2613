import type { CopyRules, Operand } from 'mirpipe';
import { needsRex } from './sizes';
import { is64Bit } from './subtarget';

const isHighByte = (name: string) => /^[a-d]h$/.test(name);
const namesHighByte = (operand: Operand) =>
  operand.kind === 'register' && !operand.reg.isVirtual && isHighByte(operand.reg.name);

export const copies: Partial<CopyRules> = {
  canEncode({ opcode, operands, fn }, reg) {
    const { name, encoding } = reg;
    // The classes include APX's r16 to r31, which only some encodings reach.
    if (encoding >= 16 && name.startsWith('r')) return false;
    if (!is64Bit(fn)) return true;
    // A REX prefix, which another operand may need, hides the high bytes.
    return isHighByte(name) ? opcode.name.endsWith('NOREX') : !needsRex(reg) || !operands.some(namesHighByte);
  },
};
