import { type CallRules, mir } from 'mirpipe';

export const calls: CallRules = {
  flagsRegister: undefined,
  convention: () => ({
    argumentRegisters: ['r0', 'r1', 'r2', 'r3', 'r4', 'r5'],
    resultRegister: 'r0',
    classes: ['intregs'],
    constant: (value) => mir`%value = A2_tfrsi ${BigInt.asIntN(32, value)}`,
    address: (global) => mir`%value = C4_addipc target-flags(hexagon-pcrel) ${global}`,
    sequence: (callee, operands) => [
      mir`ADJCALLSTACKDOWN 0, 0`,
      mir`J2_call ${callee}, hexagoncsr, implicit-def $r29, ${operands}`,
      mir`ADJCALLSTACKUP 0, 0`,
    ],
  }),
};
