import { type CallRules, mir } from 'mirpipe';

export const calls: CallRules = {
  flagsRegister: 'nzcv',
  convention({ target: { subtarget } }) {
    if (/^arm64ec|_32-|ilp32$/.test(subtarget.triple)) return undefined;
    const mask = subtarget.isDarwin ? 'csr_darwin_aarch64_aapcs' : 'csr_aarch64_aapcs';
    return {
      argumentRegisters: ['x0', 'x1', 'x2', 'x3', 'x4', 'x5', 'x6', 'x7'],
      resultRegister: 'x0',
      classes: ['gpr64', 'gpr32'],
      constant: (value) => mir`%value = MOVi64imm ${value}`,
      address: (global) =>
        mir`%value = MOVaddr target-flags(aarch64-page) ${global}, target-flags(aarch64-pageoff, aarch64-nc) ${global}`,
      sequence: (callee, operands) => [
        mir`ADJCALLSTACKDOWN 0, 0`,
        mir`BL ${callee}, ${mask}, implicit-def $sp, ${operands}`,
        mir`ADJCALLSTACKUP 0, 0`,
      ],
    };
  },
};
