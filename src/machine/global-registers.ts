import { defineAnalysis } from './analysis';
import type { PhysicalRegister } from './target/registers';

/** The registers that may hold the program's global variables. See `Instr.globalUses` for the rule about them. */
export const globalRegisters = defineAnalysis<readonly PhysicalRegister[]>({
  name: 'global-registers',
  dependsOn: 'nothing',
  compute: (fn) => fn.target.registers.globals(fn),
});
