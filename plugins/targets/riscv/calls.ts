import { type CallRules, mir } from 'mirpipe';
import { abiSuffix } from './conventions';

export const calls: CallRules = {
  flagsRegister: undefined,
  convention(fn) {
    const suffix = abiSuffix(fn);
    const bits = fn.target.tables.regClass('gpr').bits;
    return {
      argumentRegisters: [
        'x10',
        'x11',
        'x12',
        'x13',
        'x14',
        'x15',
        ...(suffix === 'e' ? [] : ['x16', 'x17']),
      ],
      resultRegister: 'x10',
      classes: ['gpr'],
      constant: (value) => mir`%value = PseudoMovImm ${BigInt.asIntN(bits, value)}`,
      address: (global) => mir`%value = PseudoLLA ${global}`,
      sequence: (callee, operands) => [
        mir`ADJCALLSTACKDOWN 0, 0`,
        mir`PseudoCALL target-flags(riscv-call) ${callee}, csr_ilp32${suffix}_lp64${suffix}, implicit-def $x2, ${operands}`,
        mir`ADJCALLSTACKUP 0, 0`,
      ],
    };
  },
};
