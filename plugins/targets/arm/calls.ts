import { type CallRules, mir, pooledConstant } from 'mirpipe';
import { instructionSetOf } from './subtarget';

export const calls: CallRules = {
  flagsRegister: 'cpsr',
  convention(fn) {
    const { subtarget } = fn.target;
    if (subtarget.isDarwin || subtarget.isWindows || subtarget.has('execute-only')) return undefined;
    const set = instructionSetOf(subtarget);
    const isArm = set === 'arm';
    const load = { arm: 'LDRcp', thumb1: 'tLDRpci', thumb2: 't2LDRpci' }[set];
    return {
      argumentRegisters: ['r0', 'r1', 'r2', 'r3'],
      resultRegister: 'r0',
      classes: [set === 'thumb1' ? 'tgpr' : 'gpr'],
      constant: (value) =>
        mir`%value = ${load} ${pooledConstant(fn, `i32 ${BigInt.asIntN(32, value)}`, 4)}, ${isArm ? '0, ' : ''}14, $noreg :: (load (s32) from constant-pool)`,
      address: (global) => mir`%value = ${isArm ? 'LDRLIT_ga_pcrel' : 'tLDRLIT_ga_pcrel'} ${global}`,
      sequence: (callee, operands) => [
        mir`ADJCALLSTACKDOWN 0, 0, 14, $noreg`,
        mir`${isArm ? 'BL' : 'tBL 14, $noreg,'} ${callee}, csr_aapcs, implicit-def $sp, ${operands}`,
        mir`ADJCALLSTACKUP 0, -1, 14, $noreg`,
      ],
    };
  },
};
