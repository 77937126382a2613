import type { Instr, Opcode, Register } from 'mirpipe';

/** Bits of an opcode's target flags. */
export const Kind = {
  scalarAlu: 1n << 0n,
  vectorAlu: 1n << 1n,
  buffer: (1n << 17n) | (1n << 18n),
  scalarMemory: 1n << 19n,
  export: 1n << 23n,
  flat: 1n << 24n,
  /** Works on the memory that a work group shares. */
  dataShare: 1n << 25n,
  spill: 1n << 26n,
  flatGlobal: 1n << 51n,
  flatScratch: 1n << 56n,
} as const;

export function isKind({ opcode }: { opcode: Opcode }, kind: bigint): boolean {
  return (opcode.targetFlags & kind) !== 0n;
}

/** Whether the instruction changes which lanes are active. */
export function writesExec({ operands }: Instr): boolean {
  return operands.some(
    (operand) =>
      operand.kind === 'register' &&
      operand.isDef &&
      !operand.reg.isVirtual &&
      operand.reg.name.startsWith('exec'),
  );
}

/** Whether the register holds one value for the whole wave, not one for each lane. */
export function isScalar(reg: Register): boolean {
  if (!reg.isVirtual) return !/^[va]gpr/.test(reg.name);
  if (!reg.regClass) return reg.bank === 'sgpr';
  return /^(s|ttmp|ccr_sgpr|gfx_ccr_sgpr|aperture)/.test(reg.regClass.name);
}
