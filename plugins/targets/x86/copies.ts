import type { CopyRules } from 'mirpipe';
import { is64Bit } from './subtarget';

export const copies: Partial<CopyRules> = {
  canEncode({ opcode, fn }, { name, encoding }) {
    // The classes include APX's r16 to r31, which only some encodings reach.
    if (encoding >= 16 && name.startsWith('r')) return false;
    // Another operand may need a REX prefix, which hides the high bytes.
    return !/^[a-d]h$/.test(name) || opcode.name.endsWith('NOREX') || !is64Bit(fn);
  },
};
