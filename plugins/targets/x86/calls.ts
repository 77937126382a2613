import { type CallRules, mir } from 'mirpipe';

export const calls: CallRules = {
  flagsRegister: 'eflags',
  convention({ target: { subtarget, tables } }) {
    // i386 passes arguments on the stack, and x32 has narrow pointers.
    if (tables.mode.name !== 'x86-64' || subtarget.triple.endsWith('x32')) return undefined;
    const isWindows = subtarget.isWindows || subtarget.triple.includes('-uefi');
    const [mask, shadowBytes] = isWindows ? ['csr_win64', 32] : ['csr_64', 0];
    const linkage = isWindows || subtarget.isDarwin ? '' : 'target-flags(x86-plt)';
    return {
      argumentRegisters: isWindows ? ['rcx', 'rdx', 'r8', 'r9'] : ['rdi', 'rsi', 'rdx', 'rcx', 'r8', 'r9'],
      resultRegister: 'rax',
      classes: ['gr64', 'gr32'],
      constant: (value) => mir`%value = MOV64ri ${value}`,
      address: (global) => mir`%value = LEA64r $rip, 1, $noreg, ${global}, $noreg`,
      sequence: (callee, operands) => [
        mir`ADJCALLSTACKDOWN64 ${shadowBytes}, 0, 0`,
        mir`CALL64pcrel32 ${linkage} ${callee}, ${mask}, implicit-def $rsp, implicit-def $ssp, ${operands}`,
        mir`ADJCALLSTACKUP64 ${shadowBytes}, 0`,
      ],
    };
  },
};
