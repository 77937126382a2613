import {
  conventionOf,
  type MachineFunction,
  type PhysicalRegister,
  preservedBy,
  type RegisterRules,
  realignsStack,
} from 'mirpipe';
import { infoRegisters } from './function-info';
import { isWave32, registerBudget } from './occupancy';

const SPECIAL =
  /^(mode|exec|flat_scr|m0|src_|asynccnt|tensorcnt|xnack_mask|lds_direct|tba|tma|ttmp|sgpr_null)/;
/** Stand-ins for the stack registers, until these are chosen. */
const PLACEHOLDER = /^(sp|fp|private_rsrc)_reg$/;
/** A tuple's name lists its members, so this finds the highest. */
const LAST_MEMBER = /([sva]gpr)(\d+)(?:_lo16|_hi16)?$/;

const ENTRIES_THAT_RESERVE = [
  'scratchRSrcReg',
  'frameOffsetReg',
  'stackPtrOffsetReg',
  'longBranchReservedReg',
  'sgprForEXECCopy',
  'vgprForAGPRCopy',
  'wwmReservedRegs',
];

function hasBasePointer(fn: MachineFunction): boolean {
  // Entry points start from an empty stack, which is aligned to anything.
  if (/^(amdgpu_(?!gfx)|spir)/.test(conventionOf(fn))) return false;
  return realignsStack(fn, 16);
}

function reservedTest(fn: MachineFunction): (reg: PhysicalRegister) => boolean {
  const { tables, subtarget } = fn.target;
  const budget = fn.get(registerBudget);
  const assigned = ENTRIES_THAT_RESERVE.flatMap((key) => infoRegisters(fn, key));
  if (hasBasePointer(fn)) assigned.push(tables.register('sgpr34'));
  // gfx908 copies between accumulators through a vector register: the last, until one is chosen.
  const copiesThroughVector = subtarget.has('mai-insts') && !subtarget.has('gfx90a-insts');
  if (copiesThroughVector && infoRegisters(fn, 'vgprForAGPRCopy').length === 0)
    assigned.push(tables.register(`vgpr${budget.vgpr - 1}`));
  return (reg) => {
    const [, kind, index] = LAST_MEMBER.exec(reg.name) ?? [];
    if (!kind) return SPECIAL.test(reg.name) || PLACEHOLDER.test(reg.name);
    return (
      Number(index) >= budget[kind as 'sgpr' | 'vgpr' | 'agpr'] ||
      assigned.some((other) => other.overlaps(reg))
    );
  };
}

/** Kernels and shaders have no caller. */
function preservingMaskOf(fn: MachineFunction): string {
  const convention = conventionOf(fn);
  const suffix = fn.target.subtarget.has('gfx90a-insts') ? '_gfx90ainsts' : '';
  if (['ccc', 'fastcc', 'coldcc'].includes(convention)) return `csr_amdgpu${suffix}`;
  if (convention.startsWith('amdgpu_gfx')) return `csr_amdgpu_si_gfx${suffix}`;
  return convention === 'amdgpu_cs_chain_preserve' ? 'csr_amdgpu_cs_chainpreserve' : 'csr_amdgpu_noregs';
}

export const registers: Partial<RegisterRules> = {
  // With 32 lanes, an instruction that names `vcc` leaves its high half alone, so no pass can tell what that holds.
  reserved: ({ target }) => (isWave32(target.subtarget) ? [target.tables.register('vcc_hi')] : []),
  reservedTest,
  calleeSaved: (fn) => preservedBy(fn, preservingMaskOf(fn), ['vgpr_32', 'sgpr_32', 'agpr_32']),
  pressureLimit(fn, set) {
    const { scalarPressure, vectorPressure } = fn.get(registerBudget);
    return fn.target.tables.data.pressureSets[set] === 'SReg_32' ? scalarPressure : vectorPressure;
  },
};
